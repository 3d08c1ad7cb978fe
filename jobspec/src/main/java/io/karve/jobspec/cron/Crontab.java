package io.karve.jobspec.cron;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.script.Translations;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a user's table of scheduled jobs. A complaint names its line. */
public final class Crontab {
    public static final int MAX_BYTES = 64 << 10;
    public static final int MOST_ENTRIES = 100;

    private static final String NAME = "scrontab";
    private static final String ZONE_VARIABLE = "CRON_TZ";
    private static final Pattern DIRECTIVE = Pattern.compile("(?is)#SCRON(\\s.*)?");
    private static final Pattern VARIABLE = Pattern.compile("(?s)([A-Za-z_]\\w*+)\\s*+=\\s*+(.*)");
    private static final Pattern QUOTED = Pattern.compile("(?s)([\"'])(.*)\\1");

    /**
     * One job. Its options are directives in its script.
     *
     * @param zone absent for the cluster's
     */
    public record Entry(
            int line,
            CronSchedule schedule,
            @Nullable ZoneId zone,
            String name,
            String script,
            Map<String, String> variables) {
        public String place() {
            return placeOf(line);
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, String> variables = new TreeMap<>();
    /** Those for the next entry, by line. */
    private final TreeMap<Integer, String> directives = new TreeMap<>();

    private @Nullable ZoneId zone;

    private Crontab() {}

    /** A file as it is kept: with no byte-order mark, and with each line ended by LF. */
    public static String text(byte[] file) {
        requireSmall(file.length);
        String text = new String(file, UTF_8);
        if (text.contains("\0") || !Arrays.equals(text.getBytes(UTF_8), file)) {
            throw new InvalidInputException("the table is not text in UTF-8; save it as that");
        }
        return text.replaceFirst("^\uFEFF++", "")
                .lines()
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    public static List<Entry> parse(String text) {
        var table = new Crontab();
        List<String> lines = text(text.getBytes(UTF_8)).lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            table.read(number, lines.get(number - 1).strip());
        }
        if (!table.directives.isEmpty()) {
            throw new InvalidInputException(placeOf(table.directives.firstKey())
                    + ": no entry follows; #SCRON lines go before their entry, and ##SCRON is a comment");
        }
        return List.copyOf(table.entries);
    }

    private static void requireSmall(int bytes) {
        if (bytes > MAX_BYTES) {
            throw new InvalidInputException(
                    "the table is over the limit of " + (MAX_BYTES >> 10) + " KiB; keep long commands in scripts");
        }
    }

    private static String placeOf(int line) {
        return NAME + " line " + line;
    }

    private void read(int number, String line) {
        Matcher directive = DIRECTIVE.matcher(line);
        Matcher variable = VARIABLE.matcher(line);
        if (directive.matches()) {
            directives.put(number, "#SBATCH" + Objects.requireNonNullElse(directive.group(1), ""));
        } else if (line.startsWith("#SBATCH")) {
            throw new InvalidInputException(placeOf(number) + ": write #SCRON here, in place of #SBATCH");
        } else if (variable.matches()) {
            Matcher quoted = QUOTED.matcher(variable.group(2));
            String value = quoted.matches() ? quoted.group(2) : variable.group(2);
            variables.put(
                    variable.group(1),
                    InvalidInputException.at(placeOf(number), () -> noted(variable.group(1), value)));
        } else if (!line.isEmpty() && !line.startsWith("#")) {
            Optional<String> name = checkedDirectives().request().name();
            entries.add(InvalidInputException.at(placeOf(number), () -> entry(number, line, name)));
            directives.clear();
        }
    }

    private String noted(String variable, String value) {
        if (variable.equals(ZONE_VARIABLE)) {
            zone = value.isEmpty() ? null : CronSchedule.zone(value);
        } else if (variable.equals("MAILTO") && !value.isEmpty()) {
            throw new InvalidInputException(
                    "MAILTO is not supported; write #SCRON --mail-type=FAIL --mail-user=ADDRESS");
        }
        return value;
    }

    /** Each is read at its own line, which a complaint then names. */
    private JobScript checkedDirectives() {
        var script = new StringBuilder();
        int lines = 0;
        for (Map.Entry<Integer, String> directive : directives.entrySet()) {
            script.repeat("#\n", directive.getKey() - 1 - lines)
                    .append(directive.getValue())
                    .append('\n');
            lines = directive.getKey();
        }
        JobScript read = JobScript.read(NAME, script.append("true\n").toString().getBytes(UTF_8));
        Translations.of(Dialect.SLURM).refuseThoseOfTheCommand(read.directives());
        return read;
    }

    private Entry entry(int number, String line, Optional<String> name) {
        if (entries.size() == MOST_ENTRIES) {
            throw new InvalidInputException(
                    "a table has at most " + MOST_ENTRIES + " entries; let one run several commands");
        }
        int count = CronSchedule.wordsIn(line);
        List<String> words = List.of(line.split("\\s+", count + 1));
        var schedule = CronSchedule.parse(String.join(" ", words.subList(0, Math.min(count, words.size()))));
        if (words.size() <= count) {
            throw new InvalidInputException("a command must follow the schedule");
        }
        String command = words.getLast();
        String script = Stream.of(
                        List.of("#!" + variables.getOrDefault("SHELL", "/bin/sh")),
                        directives.values(),
                        List.of(command, ""))
                .flatMap(Collection::stream)
                .collect(Collectors.joining("\n"));
        return new Entry(
                number, schedule, zone, name.orElseGet(() -> programOf(command)), script, Map.copyOf(variables));
    }

    /** Everyone sees a job's name, so it has none of the arguments or of a variable's value. */
    private static String programOf(String command) {
        String first = command.split("\\s", 2)[0];
        String program = first.substring(first.lastIndexOf('/') + 1);
        return !first.contains("=") && program.matches("[\\w.+-]{1,64}") ? program : NAME;
    }
}
