package io.karve.jobspec.sge;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A job that -hold_jid or -hold_jid_ad names, by its id, its name or a pattern. */
public record Predecessor(Dependency.Kind kind, String job) {
    /** With what {@code qsub -terse} prints after an array's id. */
    private static final Pattern ID = Pattern.compile("(\\d++)(?:\\.\\d++-\\d++:\\d++)?");

    /** The last of each flag counts. */
    public static List<Predecessor> in(CommandLine line) {
        return Stream.concat(
                        named(line, SgeOption.AFTER, Dependency.Kind.AFTERANY),
                        named(line, SgeOption.AFTER_TASKS, Dependency.Kind.AFTERCORR))
                .toList();
    }

    private static Stream<Predecessor> named(CommandLine line, SgeOption option, Dependency.Kind kind) {
        return line.last(option.flag(), list -> parse(list, kind)).stream().flatMap(List::stream);
    }

    private static List<Predecessor> parse(String list, Dependency.Kind kind) {
        var all = new LinkedHashSet<Predecessor>();
        for (String item : list.split("[,\\s]", -1)) {
            Matcher id = ID.matcher(item);
            if (id.matches()) {
                all.add(new Predecessor(kind, JobId.parse(id.group(1)).toString()));
            } else if (item.contains("?") || item.contains("[")) {
                throw new InvalidInputException("of the signs in a pattern only * is supported");
            } else if (!item.isEmpty()) {
                all.add(new Predecessor(kind, item));
            }
        }
        return List.copyOf(all);
    }

    public boolean isId() {
        return ID.matcher(job).matches();
    }

    /** For an applied Job a name is that of another Job resource, so it is spelt as those are. qsub looks names up instead. */
    String term() {
        return kind + ":"
                + job.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.]", "-").replaceFirst("^[.-]", "x$0");
    }
}
