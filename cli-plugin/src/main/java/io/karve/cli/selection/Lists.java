package io.karve.cli.selection;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Allowance;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The lists that filters take. One that is given is never empty: an empty filter selects everything, so an unset shell
 * variable would widen a command to all jobs.
 */
public final class Lists {
    private static final Pattern JOB_ITEM = Pattern.compile("(?:[^,\\[]++|\\[[^\\]]*+]?)++");
    private static final Pattern TASKS = Pattern.compile("\\d++_");

    private Lists() {}

    public static List<String> words(CommandLine line, Flag flag) {
        return line.last(flag, Lists::split).orElse(List.of());
    }

    public static List<String> nodes(CommandLine line, Flag flag) {
        return line.last(flag, Lists::hosts).orElse(List.of());
    }

    public static List<String> hosts(String text) {
        return notEmpty(HostList.parse(text).names());
    }

    public static List<JobName> jobs(List<String> lists) {
        return PartNames.in(lists).once().stream().map(JobName::parse).toList();
    }

    /** A comma in brackets, as in 12_[1,3], parts nothing. */
    public static List<String> jobItems(List<String> lists) {
        List<String> items = lists.stream()
                .flatMap(list ->
                        notEmpty(JOB_ITEM.matcher(list)
                                        .results()
                                        .map(item -> item.group().strip())
                                        .toList())
                                .stream())
                .toList();
        var allowance = new Allowance();
        for (String item : items) {
            if (TASKS.matcher(item).lookingAt()) {
                var _ = Optional.ofNullable(
                                JobName.parse(item.split("\\.", 2)[0]).tasks())
                        .map(allowance::take);
            }
        }
        return items;
    }

    public static List<String> split(String text) {
        var items = new ArrayList<>(List.of(text.split(",", -1)));
        items.removeAll(List.of(""));
        return notEmpty(items);
    }

    private static List<String> notEmpty(List<String> items) {
        if (items.isEmpty()) {
            throw new InvalidInputException("the list is empty");
        }
        return items;
    }
}
