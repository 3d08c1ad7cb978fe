package io.karve.cli.selection;

import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobView;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** Job names among which may be those of the parts of heterogeneous jobs, such as {@code 12+1}. */
public record PartNames(List<String> items) {

    public static PartNames in(List<String> lists) {
        return new PartNames(Lists.jobItems(lists));
    }

    /** The name of a part's job, and any other name as it is. */
    public static String wholeOf(String name) {
        Matcher part = JobName.PART.matcher(name);
        return part.matches() ? part.group(1) : name;
    }

    /** The jobs to ask the gateway for. */
    public List<JobName> jobs() {
        return items.stream().map(PartNames::wholeOf).map(JobName::parse).toList();
    }

    /** Of the lines of those jobs, passes all but the parts that were not meant. */
    public Predicate<JobView> meant() {
        Set<String> named = Set.copyOf(items);
        Set<String> inParts = items.stream()
                .filter(JobName.PART.asMatchPredicate())
                .map(PartNames::wholeOf)
                .collect(Collectors.toSet());
        return line -> inParts.isEmpty()
                || !inParts.contains(line.id().toString())
                || named.contains(line.id().toString())
                || named.contains(ArrayViews.nameOf(line));
    }

    /** For a command that acts on whole jobs: less the later parts of jobs whose first is named too, as in squeue's output. */
    public List<String> once() {
        Set<String> named = Set.copyOf(items);
        return items.stream()
                .filter(name ->
                        wholeOf(name).equals(name) || name.endsWith("+0") || !named.contains(wholeOf(name) + "+0"))
                .toList();
    }
}
