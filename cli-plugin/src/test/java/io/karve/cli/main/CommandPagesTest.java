package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.command.Command;
import io.karve.cli.qsub.SharedCommand;
import io.karve.cli.selection.DialectCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes the reference pages' generated parts. A stale page is rewritten, and fails its test once. */
class CommandPagesTest {
    private static final String MARK = "<!-- CommandPagesTest writes the rest. -->\n";
    private static final Path CHECKOUT = Path.of("..");
    private static final Pattern DIFFERENCE = Pattern.compile("(?m)^=== (.+)\n(?:(?!=== ).*\n)*?--- differs (.+)$");

    private final Map<String, Command> own = new LinkedHashMap<>();
    private final Map<String, Command> pbs = new LinkedHashMap<>();
    private final Map<String, Command> lsf = new LinkedHashMap<>();
    private final Map<String, Command> sge = new LinkedHashMap<>();

    CommandPagesTest() {
        for (Commands row : Commands.values()) {
            Command command = row.create("karve");
            if (command instanceof SharedCommand shared) {
                pbs.put(row.word(), shared.pbs());
                sge.put(row.word(), shared.sge());
            } else if (command instanceof DialectCommand) {
                String home = command.getClass().getPackageName();
                (home.endsWith(".pbs") ? pbs : home.endsWith(".sge") ? sge : lsf).put(row.word(), command);
            } else {
                own.put(row.standsAlone() ? row.word() : "karve " + row.word(), command);
            }
        }
    }

    @Test
    void commandsPageListsWhatTheTablesSay() throws IOException {
        String text = "\n## All commands\n\n```text\n" + Commands.help() + "```\n" + CommandSections.of(own);
        assertThat(text).contains("`-p --partition`", "`JobID %A`", "| `top` | order your own jobs", "### karve logs");
        keepCurrent("commands.md", text);
    }

    @Test
    void otherSchedulersPageListsWhatTheirTablesSay() throws IOException {
        String text = "\n## Commands of PBS and Torque\n" + CommandSections.of(pbs)
                + "\n## Commands of LSF\n" + CommandSections.of(lsf)
                + "\n## Commands of Grid Engine\n" + CommandSections.of(sge);
        assertThat(text).contains("### pbsnodes", "### bsub", "-hold_jid");
        keepCurrent("pbs-lsf-grid-engine.md", text);
    }

    /** A file of cases is about what its name begins with. */
    @Test
    void differencesPageListsEveryCaseThatDiffersFromSlurm() throws IOException {
        var subjects = new TreeMap<String, List<String>>();
        try (Stream<Path> files = Files.list(CHECKOUT.resolve("e2e/cases"))) {
            for (Path file : files.filter(file -> file.toString().endsWith(".cases"))
                    .sorted()
                    .toList()) {
                String subject = file.getFileName().toString().replaceFirst("[-.].*", "");
                DIFFERENCE
                        .matcher(Files.readString(file))
                        .results()
                        .forEach(found -> subjects.computeIfAbsent(subject, _ -> new ArrayList<>())
                                .add(CommandSections.row(found.group(1), found.group(2))));
            }
        }
        var text = new StringBuilder("\n## Case by case\n\nEach row is a case in `e2e/cases` that is run on both.\n");
        subjects.forEach((subject, rows) -> text.append("\n### ")
                .append(subject)
                .append('\n')
                .append(CommandSections.table("Case", "In Karve", rows)));
        assertThat(text).contains("### sbatch", "| a script with CRLF line ends |");
        keepCurrent("slurm-differences.md", text.toString());
    }

    private static void keepCurrent(String page, String generated) throws IOException {
        Path file = CHECKOUT.resolve("docs/reference").resolve(page);
        String before = Files.readString(file);
        assertThat(before).contains(MARK);
        String after = before.substring(0, before.indexOf(MARK)) + MARK + generated;
        if (!after.equals(before)) {
            Files.writeString(file, after);
        }
        assertThat(before.equals(after))
                .as("docs/reference/%s was stale and has been rewritten; commit it", page)
                .isTrue();
    }
}
