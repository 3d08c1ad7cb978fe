package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.keeper.SignalTarget;
import io.karve.protocol.link.CallException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A command that does something to jobs, and says for each how it went. */
abstract class JobControl extends LsfCommand {
    /** A job, or some elements of an array, with its views that have not ended. */
    record Target(JobName name, List<JobView> jobs) {
        boolean has(Phase phase) {
            return jobs.stream().anyMatch(job -> job.phase() == phase);
        }
    }

    private final String verb;

    /** The verb ends "Job <12> is being". */
    JobControl(String command, String verb, List<Flag> flags) {
        super(command + " [OPTION...] [0 | JOB | \"JOB[INDICES]\"...]", flags, Choice.FLAGS);
        this.verb = verb;
    }

    abstract List<GatewayCall<GatewayCall.Changed>> calls(
            List<Target> targets, CommandLine line, Caller caller, Gateway gateway);

    String verb(CommandLine line) {
        return verb;
    }

    @Override
    protected final int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (line.operands().isEmpty() && Choice.FLAGS.stream().noneMatch(line::has)) {
            throw new InvalidInputException("give a job's id, -J with its name, or 0 for all of your jobs");
        }
        Choice choice = Choice.of(line, caller, gateway);
        List<JobView> listed = choice.listed(gateway).jobs();
        Map<JobId, List<JobView>> live = LsfIds.byId(
                listed.stream().filter(job -> !job.phase().isFinal()).toList());
        List<Target> targets = (choice.ids().isEmpty() ? unnamed(listed, choice.all()) : choice.ids())
                .stream()
                        .map(name -> new Target(name, LsfIds.meant(name, live)))
                        .toList();
        if (targets.isEmpty()) {
            return fail(line.has(Choice.NAME) ? "No matching job found" : "No unfinished job found", caller);
        }
        List<Target> unfinished =
                targets.stream().filter(target -> !target.jobs().isEmpty()).toList();
        var failures = new HashMap<JobId, CallException.Problem>();
        if (!unfinished.isEmpty()) {
            calls(unfinished, line, caller, gateway)
                    .forEach(call ->
                            gateway.call(call).failures().forEach(one -> failures.put(one.id(), one.problem())));
        }
        Set<JobName> unknown =
                unfinished.size() == targets.size() ? Set.of() : unknown(choice, listed, caller, gateway);
        int status = 0;
        for (Target target : targets) {
            String job = "Job <" + LsfIds.text(target.name()) + ">";
            Optional<String> problem = target.jobs().isEmpty()
                    ? Optional.of(
                            unknown.contains(target.name()) ? "No matching job found" : "Job has already finished")
                    : problemOf(target, failures);
            if (problem.isPresent()) {
                status = fail(job + ": " + problem.get(), caller);
            } else {
                caller.out().println(job + " is being " + verb(line));
            }
        }
        return status;
    }

    private static Set<JobName> unknown(Choice choice, List<JobView> listed, Caller caller, Gateway gateway) {
        List<JobName> gone = choice.missing(listed);
        if (gone.isEmpty()) {
            return Set.of();
        }
        var rest = new Choice(gone, false, JobFilter.ALL.naming(gone), _ -> true);
        return Set.copyOf(rest.missing(
                rest.recorded(null, null, caller, gateway).map(JobLine::job).toList()));
    }

    /** As in LSF, options without the id 0 mean only the latest job that matches. */
    private static List<JobName> unnamed(List<JobView> listed, boolean all) {
        List<JobName> names = listed.stream()
                .filter(job -> !job.phase().isFinal())
                .map(ArrayViews::arrayOf)
                .distinct()
                .sorted()
                .map(id -> new JobName(id, null))
                .toList();
        return all || names.isEmpty() ? names : List.of(names.getLast());
    }

    private static Optional<String> problemOf(Target target, Map<JobId, CallException.Problem> failures) {
        return Stream.concat(
                        Stream.of(target.name().id()), target.jobs().stream().map(JobView::id))
                .filter(failures::containsKey)
                .findFirst()
                .map(failures::get)
                .map(problem ->
                        problem.kind() == CallException.Kind.FORBIDDEN ? "User permission denied" : problem.message());
    }

    /** A call for the targets' jobs that are in this phase, if there are any. */
    static Stream<GatewayCall<GatewayCall.Changed>> in(
            Phase phase, List<Target> targets, Function<JobFilter, GatewayCall<GatewayCall.Changed>> call) {
        List<JobName> names = targets.stream()
                .filter(target -> target.has(phase))
                .map(Target::name)
                .toList();
        var filter = JobFilter.ALL.inPhases(List.of(phase));
        return names.isEmpty() ? Stream.empty() : Stream.of(call.apply(filter.naming(names)));
    }

    static Function<JobFilter, GatewayCall<GatewayCall.Changed>> change(GatewayCall.JobChange change) {
        return jobs -> new GatewayCall.ChangeJobs(RetryKey.next(), jobs, change);
    }

    static Function<JobFilter, GatewayCall<GatewayCall.Changed>> signal(int number) {
        return jobs ->
                new GatewayCall.SignalJobs(RetryKey.next(), jobs, number, SignalTarget.of(SignalTarget.Scope.ALL));
    }
}
