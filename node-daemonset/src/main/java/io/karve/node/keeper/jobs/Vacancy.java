package io.karve.node.keeper.jobs;

import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What an interactive job has on its first node in place of a script: no process, and an end that its command gives. */
final class Vacancy {
    // Less than the operator waits for an answer.
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** A shell outside the job has no use for what describes one node or one task. */
    private static final Predicate<String> NOT_FOR_OUTSIDE = Pattern.compile(
                    "(?!SLURM_).*|SLURM_(NODEID|GTIDS|PROCID|LOCALID|JOB_GPUS|.*_ON_NODE)")
            .asMatchPredicate();

    private final CompletableFuture<Environment> variables = new CompletableFuture<>();
    private final CompletableFuture<Script.Ending> ended = new CompletableFuture<>();

    Script begin(Journal journal, Environment ofScript) {
        var granted = new Entry.Granted(ofScript.without(NOT_FOR_OUTSIDE), Instant.now());
        try {
            journal.write(granted);
            journal.write(new Entry.Launching());
            return resume(granted);
        } catch (IOException e) {
            ended.complete(Script.Ending.failed(e));
            return Script.vacant(null, ended);
        }
    }

    Script resume(Entry.Granted granted) {
        variables.complete(granted.variables());
        return Script.vacant(granted.at(), ended);
    }

    Environment awaitGrant() {
        Waits.forAny(Instant.now().plus(PATIENCE), variables, ended);
        if (!variables.isDone()) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "not every node holds its share yet");
        }
        return variables.join();
    }

    void release(Exit exit) {
        ended.complete(new Script.Ending(End.Cause.EXITED, exit, ""));
    }

    /** The job was stopped, so it has no exit. */
    void revoke() {
        ended.complete(new Script.Ending(End.Cause.STOPPED, null, ""));
    }
}
