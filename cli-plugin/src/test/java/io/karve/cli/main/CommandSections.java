package io.karve.cli.main;

import io.karve.cli.command.Command;
import io.karve.cli.command.Glossary;
import io.karve.jobspec.flags.Flag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A section of Markdown for each of some commands, made from its tables of options, columns and refusals. */
final class CommandSections {
    private static final List<String> EVERYWHERE = List.of("--help", "--version");
    private static final List<String> WITH_JOB_OPTIONS = List.of("sbatch", "srun", "salloc");
    private static final int WIDTH = 125;

    private final StringBuilder page = new StringBuilder();

    /** Each refusal that is on the page, with the command under which it stands. */
    private final Map<String, String> explained = new HashMap<>();

    private CommandSections() {}

    static String of(Map<String, Command> commands) {
        var sections = new CommandSections();
        commands.forEach(sections::add);
        return sections.page.toString();
    }

    private void add(String name, Command command) {
        page.append("\n### ").append(name).append('\n');
        var refused = new LinkedHashMap<String, List<String>>();
        var honoured = new ArrayList<Flag>();
        for (Flag flag : command.flags()) {
            if (flag.isRefused()) {
                refused.computeIfAbsent(flag.help(), _ -> new ArrayList<>()).add(spellings(flag));
            } else if (Collections.disjoint(flag.names(), EVERYWHERE)
                    && !flag.help().equals("print this help")) {
                honoured.add(flag);
            }
        }
        honoured.sort(Comparator.comparing(flag -> flag.name().replace("-", "").toLowerCase(Locale.ROOT)));
        if (WITH_JOB_OPTIONS.contains(name)) {
            addWords(
                    "[Job options](options.md#all-options)",
                    honoured.stream().map(CommandSections::spellings).toList());
        } else {
            page.append(table(
                    "Option",
                    "Meaning",
                    honoured.stream()
                            .map(flag -> row(code(List.of(flag.usage())), flag.help()))
                            .toList()));
        }
        for (Glossary glossary : command.glossaries()) {
            addWords(glossary.heading(), glossary.words());
            glossary.refusals()
                    .forEach(refusal -> refused.computeIfAbsent(refusal.reason(), _ -> new ArrayList<>())
                            .addAll(refusal.words()));
        }
        addRefusals(name, refused);
    }

    private void addRefusals(String name, Map<String, List<String>> refused) {
        var rows = new ArrayList<String>();
        var asAbove = new LinkedHashMap<String, List<String>>();
        refused.forEach((reason, words) -> {
            String row = row(code(words), reason);
            String first = explained.putIfAbsent(row, name);
            if (first == null) {
                rows.add(row);
            } else {
                asAbove.computeIfAbsent(first, _ -> new ArrayList<>()).addAll(words);
            }
        });
        asAbove.forEach((first, words) -> addWords("Refused as by `" + first + "`", words));
        page.append(table("Refused", "Why", rows));
    }

    private void addWords(String heading, List<String> words) {
        if (!words.isEmpty()) {
            String line = heading + ": " + code(words) + ".";
            page.append('\n').append(line.replaceAll("(.{1," + WIDTH + "}(?:`,|`\\.$)) ?", "$1\n"));
        }
    }

    /** Empty if there are no rows. */
    static String table(String left, String right, List<String> rows) {
        return rows.isEmpty() ? "" : "\n" + row(left, right) + "|---|---|\n" + String.join("", rows);
    }

    static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.strip().replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String spellings(Flag flag) {
        return String.join(" ", flag.names());
    }

    private static String code(List<String> words) {
        return words.stream().distinct().collect(Collectors.joining("`, `", "`", "`"));
    }
}
