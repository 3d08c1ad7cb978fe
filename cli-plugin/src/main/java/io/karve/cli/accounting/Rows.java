package io.karve.cli.accounting;

import io.karve.cli.selection.Lists;
import io.karve.cli.selection.PartNames;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Which rows {@code -j} and {@code -X} leave: whole jobs, or single steps of them. */
record Rows(
        List<JobName> named, Predicate<JobView> wholeJobs, Map<String, Predicate<JobView>> steps, boolean withSteps) {

    /** With all parts, the name of a part stands for its job. */
    static Rows parse(List<String> lists, boolean withSteps, boolean allParts) {
        var named = new ArrayList<String>();
        var whole = new ArrayList<String>();
        var byStep = new HashMap<String, List<String>>();
        for (String item : Lists.jobItems(lists)) {
            String[] parts = item.split("\\.", 2);
            String name = allParts ? PartNames.wholeOf(parts[0]) : parts[0];
            named.add(name);
            (parts.length == 1 || !withSteps ? whole : byStep.computeIfAbsent(parts[1], _ -> new ArrayList<>()))
                    .add(name);
        }
        var steps = new HashMap<String, Predicate<JobView>>();
        byStep.forEach((step, names) -> steps.put(step, matcherOf(new PartNames(names))));
        return new Rows(
                new PartNames(named).jobs(),
                whole.isEmpty() ? _ -> named.isEmpty() : matcherOf(new PartNames(whole)),
                steps,
                withSteps);
    }

    private static Predicate<JobView> matcherOf(PartNames names) {
        return JobFilter.ALL.naming(names.jobs()).matcher().and(names.meant());
    }

    boolean hasJob(JobView job) {
        return wholeJobs.test(job);
    }

    boolean hasStep(JobView job, String step) {
        return withSteps && (hasJob(job) || steps.getOrDefault(step, _ -> false).test(job));
    }
}
