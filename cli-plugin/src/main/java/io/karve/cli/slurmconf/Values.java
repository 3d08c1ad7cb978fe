package io.karve.cli.slurmconf;

import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The forms of Slurm's values. A parser gives null for a value that means no limit. */
final class Values {
    private static final Set<String> NO_LIMIT = Set.of("unlimited", "infinite", "-1", "4294967295");

    private Values() {}

    static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "yes", "true", "up", "1" -> true;
            case "no", "false", "down", "0" -> false;
            default -> throw new InvalidInputException("expected YES or NO");
        };
    }

    static Function<String, Integer> between(int least, int most) {
        return text -> Numbers.parse(text, least, most);
    }

    static int count(String text) {
        return Numbers.parse(text, 0, Integer.MAX_VALUE);
    }

    static @Nullable Integer limit(String text) {
        if (NO_LIMIT.contains(text.toLowerCase(Locale.ROOT))) {
            return null;
        }
        return text.endsWith("K") || text.endsWith("k")
                ? Numbers.parse(text.substring(0, text.length() - 1), 0, Integer.MAX_VALUE >> 10) << 10
                : count(text);
    }

    static @Nullable TimeLimit time(String text) {
        TimeLimit time = text.equalsIgnoreCase("none") ? TimeLimit.UNLIMITED : TimeLimit.parse(text);
        return time.isUnlimited() ? null : time;
    }

    static @Nullable Memory memory(String text) {
        Memory memory = NO_LIMIT.contains(text.toLowerCase(Locale.ROOT)) ? Memory.NONE : Memory.parse(text);
        return memory.megabytes() == 0 ? null : memory;
    }

    static Function<String, String> like(String pattern, String rule) {
        Pattern form = Pattern.compile(pattern);
        return text -> {
            if (!form.matcher(text).matches()) {
                throw new InvalidInputException("in Karve " + rule);
            }
            return text;
        };
    }

    static List<String> hosts(Setting setting, String list, Notes notes) {
        List<String> names = InvalidInputException.at(
                setting.place + ": " + setting, () -> HostList.parse(list).names());
        notes.spend(names.stream().mapToLong(name -> name.length() + 1L).sum());
        return names;
    }

    static String shown(Collection<String> hosts) {
        return Setting.shortened(HostList.sorted(hosts).toString());
    }
}
