package io.karve.cli.selection;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.List;

/**
 * The lists that filters take. One that is given is never empty: an empty filter selects everything, so an unset shell
 * variable would widen a command to all jobs.
 */
public final class Lists {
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

    public static List<JobId> ids(List<String> lists) {
        var ids = new ArrayList<JobId>();
        for (String list : lists) {
            for (String id : split(list)) {
                ids.add(JobId.parse(id.strip()));
            }
        }
        return ids;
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
