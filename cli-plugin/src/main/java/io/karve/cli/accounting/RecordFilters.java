package io.karve.cli.accounting;

import io.karve.cli.selection.Lists;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobView;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** sacct's filters that the gateway does not apply. */
final class RecordFilters {
    static final Flag GROUPS = Flag.of("-g, --group, --gid=LIST", "only jobs of these groups or gids");
    static final Flag NODE_COUNT = Flag.of("-i, --nnodes=MIN[-MAX]", "only jobs with so many nodes");
    static final Flag CPU_COUNT = Flag.of("-I, --ncpus=MIN[-MAX]", "only jobs with so many CPUs");
    static final Flag LEAST_LIMIT =
            Flag.of("-k, --timelimit-min=TIME", "only jobs with this time limit, or with -K at least this");
    static final Flag MOST_LIMIT = Flag.of("-K, --timelimit-max=TIME", "only jobs with at most this time limit");
    static final Flag CONSTRAINTS =
            Flag.of("-C, --constraints=LIST", "only jobs whose constraint has all these features");
    static final Flag REASONS = Flag.of("-R, --reason=LIST", "only jobs with these reasons");
    static final Flag WCKEYS = Flag.of("-W, --wckeys=LIST", "only jobs with these keys");

    private RecordFilters() {}

    static Predicate<JobView> of(CommandLine line) {
        List<String> features = Lists.words(line, CONSTRAINTS);
        return among(
                        line,
                        GROUPS,
                        job -> List.of(
                                job.owner().group(), Long.toString(job.owner().gid())))
                .and(among(line, REASONS, job -> List.of(job.reason())))
                .and(among(line, WCKEYS, job -> List.of(job.options().getOrDefault(Field.WCKEY.name(), ""))))
                .and(within(line, NODE_COUNT, job -> job.size().nodes()))
                .and(within(line, CPU_COUNT, job -> job.size().cpus()))
                .and(limited(line))
                .and(job ->
                        features.stream().allMatch(job.options().getOrDefault(Field.CONSTRAINT.name(), "")::contains));
    }

    private static Predicate<JobView> among(CommandLine line, Flag flag, Function<JobView, List<String>> names) {
        List<String> wanted = Lists.words(line, flag);
        return job -> wanted.isEmpty() || !Collections.disjoint(wanted, names.apply(job));
    }

    private static Predicate<JobView> within(CommandLine line, Flag flag, ToLongFunction<JobView> count) {
        return line.<Predicate<JobView>>last(flag, text -> {
                    String[] ends = text.split("-", 2);
                    int least = Numbers.parse(ends[0], 0, Integer.MAX_VALUE);
                    int most = Numbers.parse(ends[ends.length - 1], least, Integer.MAX_VALUE);
                    return job -> count.applyAsLong(job) >= least && count.applyAsLong(job) <= most;
                })
                .orElse(_ -> true);
    }

    private static Predicate<JobView> limited(CommandLine line) {
        Optional<TimeLimit> least = line.last(LEAST_LIMIT, TimeLimit::parse);
        Optional<TimeLimit> most = line.last(MOST_LIMIT, TimeLimit::parse).or(() -> least);
        return job -> least.filter(limit -> limit.exceeds(job.timeLimit())).isEmpty()
                && most.filter(job.timeLimit()::exceeds).isEmpty();
    }
}
