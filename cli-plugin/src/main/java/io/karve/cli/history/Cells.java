package io.karve.cli.history;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobView;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The forms of sacct's values. */
final class Cells {
    /** Uids, gids and Slurm's job ids have 32 bits. */
    private static final long MOST_ID = (1L << 32) - 1;

    private static final Instant EARLIEST = Instant.parse("2000-01-01T00:00:00Z");
    private static final Pattern WHOLE = Pattern.compile("\\d{1,11}");
    private static final Pattern SPAN =
            Pattern.compile("(?:(\\d{1,7})-)?(?:(\\d{1,6}):)?(\\d{1,2}):(\\d\\d)(?:\\.(\\d{3}))?");
    private static final Pattern BYTES = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)([KMGTP]?)");
    private static final Pattern EXIT = Pattern.compile("(\\d{1,3}):(\\d{1,3})");
    private static final Map<String, Phase> PHASES = phases();

    private Cells() {}

    private static Map<String, Phase> phases() {
        var phases = new HashMap<>(Map.of(
                "BOOT_FAIL",
                Phase.NODE_FAIL,
                "RESIZED",
                Phase.REQUEUED,
                "RESIZING",
                Phase.REQUEUED,
                "REVOKED",
                Phase.CANCELLED,
                "SPECIAL_EXIT",
                Phase.FAILED));
        Stream.of(Phase.values()).forEach(phase -> phases.put(phase.name(), phase));
        return phases;
    }

    static long id(String text) {
        if (!WHOLE.matcher(text).matches() || Long.parseLong(text) > MOST_ID) {
            throw new InvalidInputException("expected a whole number up to " + MOST_ID);
        }
        return Long.parseLong(text);
    }

    /** Also of "CANCELLED by 1001". */
    static Phase phase(String text) {
        Phase phase = PHASES.get(text.split(" ", 2)[0].toUpperCase(Locale.ROOT));
        if (phase == null) {
            throw new InvalidInputException("expected a state such as COMPLETED or CANCELLED by 1001");
        }
        return phase;
    }

    static @Nullable Long canceller(String state) {
        int space = state.lastIndexOf(' ');
        return space < 0 ? null : id(state.substring(space + 1));
    }

    static Exit exit(String text) {
        Matcher parts = EXIT.matcher(text);
        if (!parts.matches()) {
            throw new InvalidInputException("expected a code and a signal, such as 1:0");
        }
        return new Exit(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** A local time that occurs twice is the first, unless that is before {@code earlier}. */
    static @Nullable Instant time(String text, Optional<ZoneId> zone, Instant earlier) {
        if (text.equalsIgnoreCase("Unknown") || text.equalsIgnoreCase("None")) {
            return null;
        }
        Instant time = WHOLE.matcher(text).matches()
                ? Instant.ofEpochSecond(Long.parseLong(text))
                : local(text, zone, earlier);
        if (time.isBefore(EARLIEST)) {
            throw new InvalidInputException("expected a time after 1999");
        }
        return time;
    }

    private static Instant local(String text, Optional<ZoneId> zone, Instant earlier) {
        try {
            ZonedDateTime time = LocalDateTime.parse(text.replace(' ', 'T')).atZone(zone.orElseThrow(ZoneNeeded::new));
            return (time.toInstant().isBefore(earlier) ? time.withLaterOffsetAtOverlap() : time).toInstant();
        } catch (DateTimeException _) {
            throw new InvalidInputException("expected seconds since 1970, or a time such as 2027-01-31T23:59:00");
        }
    }

    /** A fault of the command, and of no one line. */
    static final class ZoneNeeded extends RuntimeException {}

    /** As in 1-02:03:04, 02:03:04 and 03:04.567. */
    static Duration span(String text) {
        Matcher parts = SPAN.matcher(text);
        if (!parts.matches()) {
            throw new InvalidInputException("expected a time such as 1-02:03:04");
        }
        IntFunction<Long> part = group -> parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
        return Duration.ofDays(part.apply(1))
                .plusHours(part.apply(2))
                .plusMinutes(part.apply(3))
                .plusSeconds(part.apply(4))
                .plusMillis(part.apply(5));
    }

    static TimeLimit limit(String text) {
        return text.equalsIgnoreCase("Partition_Limit") || text.equalsIgnoreCase("INVALID")
                ? TimeLimit.UNLIMITED
                : TimeLimit.parse(text);
    }

    static long bytes(String text) {
        Matcher size = BYTES.matcher(text);
        if (!size.matches()) {
            throw new InvalidInputException("expected a size such as 1700K");
        }
        return (long) Math.scalb(
                Double.parseDouble(size.group(1)),
                size.group(2).isEmpty() ? 0 : 10 * ("KMGTP".indexOf(size.group(2)) + 1));
    }

    /** As in billing=4,cpu=4,gres/gpu=2,mem=4000M,node=2. GPUs may be listed in all, by model, or both. */
    static JobView.Size size(String text, int tasks) {
        var amounts = new HashMap<String, String>();
        long byModel = 0;
        for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            int equals = item.indexOf('=');
            if (equals < 0) {
                throw new InvalidInputException("expected a list such as cpu=4,mem=16G,node=1");
            }
            amounts.put(item.substring(0, equals).strip(), item.substring(equals + 1));
            byModel += item.startsWith("gres/gpu:") ? count(item.substring(equals + 1)) : 0;
        }
        int cpus = count(amounts.getOrDefault("cpu", "0"));
        return new JobView.Size(
                count(amounts.getOrDefault("node", "1")),
                tasks,
                cpus,
                Memory.parse(amounts.getOrDefault("mem", "0")),
                count(amounts.getOrDefault("gres/gpu", Long.toString(byModel))),
                Price.of(amounts.containsKey("billing") ? count(amounts.get("billing")) : cpus));
    }

    /** Without --noconvert, 2048 is printed as 2K. */
    static int count(String text) {
        return text.endsWith("k") || text.endsWith("K")
                ? Numbers.parse(Long.toString(bytes(text.toUpperCase(Locale.ROOT))), 0, Integer.MAX_VALUE)
                : Numbers.parse(text, 0, Integer.MAX_VALUE);
    }
}
