package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.lsf.BsubOption;
import io.karve.jobspec.lsf.LsfTranslation;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Changes a job with bsub's options. */
public final class Bmod extends LsfCommand {
    private static final Set<BsubOption> ONLY_AT_SUBMISSION = EnumSet.of(
            BsubOption.HOLD,
            BsubOption.ENVIRONMENT,
            BsubOption.LOGIN,
            BsubOption.WAIT,
            BsubOption.INTERACTIVE,
            BsubOption.TERMINAL);

    private static final Map.Entry<Flag, List<Field<?>>> NO_HOSTS = reset("-mn", Field.NODE_LIST, Field.EXCLUDE);

    private static final List<Map.Entry<Flag, List<Field<?>>>> RESETS = List.of(
            reset("-wn", Field.DEPENDENCY),
            reset("-bn", Field.BEGIN),
            reset("-tn", Field.DEADLINE),
            reset("-Wn", Field.TIME_LIMIT),
            reset("-Mn", Field.MEMORY, Field.MEMORY_PER_CPU),
            NO_HOSTS,
            reset("-xn", Field.EXCLUSIVE),
            reset("-Un", Field.RESERVATION),
            reset("-Jdn", Field.COMMENT),
            reset("-en", Field.ERROR));

    public Bmod() {
        super(
                "bmod OPTION... JOB | \"JOB[INDICES]\"",
                Stream.of(BsubOption.values())
                        .map(option -> ONLY_AT_SUBMISSION.contains(option)
                                ? Flag.refused(
                                        String.join(",", option.flag().names()),
                                        "it is settled when a job is submitted")
                                : option.flag())
                        .toList(),
                RESETS.stream().map(Map.Entry::getKey).toList(),
                BsubOption.REFUSED,
                List.of(Flag.refused("-Z=COMMAND", "a job's script is fixed; submit another")));
    }

    private static Map.Entry<Flag, List<Field<?>>> reset(String name, Field<?>... fields) {
        return Map.entry(Flag.of(name, "Take back " + name.substring(0, name.length() - 1)), List.of(fields));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (line.operands().size() != 1 || line.flags().isEmpty()) {
            throw new InvalidInputException("give the options to change, and one job's id");
        }
        JobName name = LsfIds.parse(line.operands().getFirst());
        JobFilter filter = JobFilter.ALL.naming(List.of(name));
        List<JobView> jobs = gateway.jobs(filter);
        if (jobs.isEmpty()) {
            return fail("Job <" + LsfIds.text(name) + ">: No matching job found. Job not modified.", caller);
        }
        List<GatewayCall.Unchanged> failures =
                gateway.change(filter, GatewayCall.JobChange.UPDATE, fields(line, jobs.getFirst(), caller, gateway));
        if (!failures.isEmpty()) {
            return fail(
                    "Job <" + LsfIds.text(name) + ">: "
                            + failures.getFirst().problem().message() + ". Job not modified.",
                    caller);
        }
        caller.out().println("Parameters of job <" + LsfIds.text(name) + "> are being changed");
        return 0;
    }

    private Map<String, String> fields(CommandLine line, JobView job, Caller caller, Gateway gateway) {
        var fields = new HashMap<String, String>();
        RESETS.stream()
                // New hosts take the place of the old, whichever field either became.
                .filter(reset ->
                        line.has(reset.getKey()) || (reset.equals(NO_HOSTS) && line.has(BsubOption.HOSTS.flag())))
                .forEach(reset -> reset.getValue().forEach(field -> fields.put(field.name(), "")));
        // A job always has a limit, if only that of its queue.
        fields.computeIfPresent(
                Field.TIME_LIMIT.name(), (_, _) -> usualLimit(job, gateway).toString());
        Optional<String> throttle = line.last(BsubOption.NAME.flag()).filter(name -> name.startsWith("%"));
        fields.putAll(new LsfTranslation(new CallersSite(caller, gateway))
                .request(withSizeOf(job, line), ArrayViews.indicesOf(job).isPresent(), warnings(caller))
                .withTimesAsOf(ZonedDateTime.now(caller.zone()))
                .toMap());
        if (throttle.isPresent()) {
            fields.remove(Field.NAME.name());
            fields.put(JobRequest.ARRAY_THROTTLE, throttle.get().substring(1));
        }
        // Only what differs, since a running job may change little.
        fields.entrySet()
                .removeIf(field -> fields.size() > 1
                        && field.getValue().equals(job.options().get(field.getKey())));
        return fields;
    }

    private static TimeLimit usualLimit(JobView job, Gateway gateway) {
        return gateway.call(new GatewayCall.DescribeCluster()).partitions().stream()
                .filter(queue -> queue.name().equals(job.partition().split(",", 2)[0]))
                .map(queue -> Objects.requireNonNullElse(queue.defaultTime(), queue.maxTime()))
                .findFirst()
                .orElse(TimeLimit.UNLIMITED);
    }

    /** The number of hosts follows from -n and ptile together, so the one that is not given is the job's. */
    private static CommandLine withSizeOf(JobView job, CommandLine line) {
        var kept = new ArrayList<CommandLine.Given>();
        if (line.has(BsubOption.TASKS.flag()) || line.has(BsubOption.REQUIREMENT.flag())) {
            kept.add(new CommandLine.Given(
                    BsubOption.TASKS.flag(), Integer.toString(job.size().tasks())));
            Optional.ofNullable(job.options().get(Field.TASKS_PER_NODE.name()))
                    .ifPresent(each ->
                            kept.add(new CommandLine.Given(BsubOption.REQUIREMENT.flag(), "span[ptile=" + each + "]")));
        }
        return line.over(kept);
    }
}
