package io.karve.cli.main;

import io.karve.cli.command.Command;
import io.karve.cli.command.Glossary;
import io.karve.cli.qsub.SharedCommand;
import io.karve.cli.selection.DialectCommand;
import io.karve.jobspec.flags.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of docs/compatibility.md that is made from the commands' tables and from the cases that are compared with Slurm. */
final class CompatibilityPage {
    private static final Pattern DIFFERENCE = Pattern.compile("(?m)^=== (.+)\n(?:(?!=== ).*\n)*?--- differs (.+)$");
    private static final List<String> EVERYWHERE = List.of("--help", "--version");
    private static final int WIDTH = 125;

    private final Path cases;
    private final StringBuilder page = new StringBuilder();

    /** Each refusal that is on the page, with the command under which it stands. */
    private final Map<String, String> explained = new HashMap<>();

    CompatibilityPage(Path cases) {
        this.cases = cases;
    }

    String text() throws IOException {
        var pbs = new LinkedHashMap<String, Command>();
        var lsf = new LinkedHashMap<String, Command>();
        var sge = new LinkedHashMap<String, Command>();
        page.append("\n## Slurm\n");
        for (Commands row : Commands.values()) {
            Command command = row.create("karve");
            if (command instanceof SharedCommand shared) {
                pbs.put(row.word(), shared.pbs());
                sge.put(row.word(), shared.sge());
            } else if (command instanceof DialectCommand) {
                String home = command.getClass().getPackageName();
                (home.endsWith(".pbs") ? pbs : home.endsWith(".sge") ? sge : lsf).put(row.word(), command);
            } else if (row.standsAlone()) {
                add(row.word(), command, differencesOf(row.word()));
            }
        }
        addDialect("PBS and Torque", pbs);
        addDialect("LSF", lsf);
        addDialect("Grid Engine", sge);
        return page.toString();
    }

    private void addDialect(String name, Map<String, Command> commands) {
        page.append("\n## ").append(name).append('\n');
        explained.clear();
        commands.forEach((word, command) -> add(word, command, List.of()));
    }

    /** A file of cases is about the command that its name begins with. */
    private List<String> differencesOf(String command) throws IOException {
        var reasons = new LinkedHashSet<String>();
        try (Stream<Path> files = Files.list(cases)) {
            for (Path file : files.sorted().toList()) {
                if (file.getFileName().toString().matches(command + "(-.*)?\\.cases")) {
                    DIFFERENCE
                            .matcher(Files.readString(file))
                            .results()
                            .forEach(found -> reasons.add(row(found.group(1), found.group(2))));
                }
            }
        }
        return List.copyOf(reasons);
    }

    private void add(String name, Command command, List<String> differences) {
        page.append("\n### ").append(name).append('\n');
        var refused = new LinkedHashMap<String, List<String>>();
        var honoured = new ArrayList<String>();
        for (Flag flag : command.flags().stream()
                .filter(flag -> Collections.disjoint(flag.names(), EVERYWHERE))
                .toList()) {
            (flag.isRefused() ? refused.computeIfAbsent(flag.help(), _ -> new ArrayList<>()) : honoured)
                    .add(String.join(" ", flag.names()));
        }
        honoured.sort(Comparator.comparing(
                names -> names.replaceFirst("^-\\w (?=--)", "").replace("-", "").toLowerCase(Locale.ROOT)));
        addWords("Options", honoured);
        for (Glossary glossary : command.glossaries()) {
            addWords(glossary.heading(), glossary.words());
            glossary.refusals()
                    .forEach(refusal -> refused.computeIfAbsent(refusal.reason(), _ -> new ArrayList<>())
                            .addAll(refusal.words()));
        }
        addRefusals(name, refused);
        if (!differences.isEmpty()) {
            page.append("\n| Unlike Slurm 22.05 | In Karve |\n|---|---|\n");
            differences.forEach(page::append);
        }
    }

    private void addRefusals(String name, Map<String, List<String>> refused) {
        var rows = new StringBuilder();
        var asAbove = new LinkedHashMap<String, List<String>>();
        refused.forEach((reason, words) -> {
            String row = row(code(words), reason);
            String first = explained.putIfAbsent(row, name);
            if (first == null) {
                rows.append(row);
            } else {
                asAbove.computeIfAbsent(first, _ -> new ArrayList<>()).addAll(words);
            }
        });
        asAbove.forEach((first, words) -> addWords("Refused as by `" + first + "`", words));
        if (!rows.isEmpty()) {
            page.append("\n| Refused | Why |\n|---|---|\n").append(rows);
        }
    }

    private void addWords(String heading, List<String> words) {
        if (!words.isEmpty()) {
            String line = heading + ": " + code(words) + ".";
            page.append('\n').append(line.replaceAll("(.{1," + WIDTH + "}(?:`,|`\\.$)) ?", "$1\n"));
        }
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.strip().replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String code(List<String> words) {
        return words.stream().distinct().collect(Collectors.joining("`, `", "`", "`"));
    }
}
