package io.karve.node.keeper.jobs;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.jobs.Script.Ending;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.AdminScript;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.JobScripts.Moment;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The admin's prologs and epilogs around one attempt. One that a keeper died in is run again by the next. */
final class Brackets {
    private final @Nullable JobScripts scripts;
    private final Attempt attempt;
    private final Journal journal;
    private volatile boolean gathered;
    private final Map<Moment, Optional<String>> failures = new ConcurrentHashMap<>();

    Brackets(Booking booking) {
        scripts = booking.order().scripts();
        attempt = booking.order().attempt();
        journal = booking.journal();
        gathered = booking.has(Entry.Gathered.class);
        booking.history()
                .all(Entry.BracketEnded.class)
                .forEach(entry -> failures.put(entry.moment(), Optional.ofNullable(entry.failure())));
    }

    boolean owesNodeProlog() {
        return owes(Moment.NODE_PROLOG);
    }

    boolean owesEpilog() {
        return owes(Moment.NODE_EPILOG) || owesJobEpilog();
    }

    private boolean owesJobEpilog() {
        return gathered && owes(Moment.JOB_EPILOG);
    }

    private boolean owes(Moment moment) {
        return scripts != null && scripts.commands().containsKey(moment) && !failures.containsKey(moment);
    }

    /** The longest that the prologs can put off the script's start. */
    Duration longestDelay() {
        return scripts == null ? Duration.ZERO : scripts.timeout().multipliedBy(2);
    }

    Optional<Ending> nodeProlog() {
        return run(Moment.NODE_PROLOG, Environment.EMPTY)
                .map(failure -> new Ending(End.Cause.NODE_FAULT, null, failure));
    }

    /** A job epilog is due once this point has been reached, with a job prolog or without. */
    Optional<Ending> jobProlog() {
        if (scripts != null && !gathered) {
            gathered = true;
            journal.note(new Entry.Gathered());
        }
        return run(Moment.JOB_PROLOG, Environment.EMPTY)
                .map(failure -> new Ending(End.Cause.LAUNCH_FAILED, null, failure));
    }

    void epilogs(@Nullable Exit exit) {
        Environment outcome = exit == null
                ? Environment.EMPTY
                : Environment.of(Map.of(
                        "SLURM_JOB_EXIT_CODE",
                        Integer.toString(exit.code() << 8 | exit.signal()),
                        "SLURM_JOB_EXIT_CODE2",
                        exit.code() + ":" + exit.signal()));
        if (owesJobEpilog()) {
            var _ = run(Moment.JOB_EPILOG, outcome);
        }
        var _ = run(Moment.NODE_EPILOG, outcome);
    }

    /** Why the node is unfit for the next job. */
    @Nullable
    String fault() {
        return failures.getOrDefault(Moment.NODE_EPILOG, Optional.empty()).orElse(null);
    }

    private Optional<String> run(Moment moment, Environment more) {
        if (scripts != null && owes(moment)) {
            String title =
                    "the " + moment.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " of job " + attempt.job();
            Environment variables = scripts.variables().with(more).with("SLURM_SCRIPT_CONTEXT", context(moment));
            Optional<String> failure = new AdminScript(
                            title, Objects.requireNonNull(scripts.commands().get(moment)), variables, scripts.timeout())
                    .run();
            failures.put(moment, failure);
            journal.note(new Entry.BracketEnded(moment, failure.orElse(null)));
        }
        return failures.getOrDefault(moment, Optional.empty());
    }

    private static String context(Moment moment) {
        return switch (moment) {
            case NODE_PROLOG -> "prolog_slurmd";
            case JOB_PROLOG -> "prolog_slurmctld";
            case JOB_EPILOG -> "epilog_slurmctld";
            case NODE_EPILOG -> "epilog_slurmd";
        };
    }
}
