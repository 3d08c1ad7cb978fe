package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.cli.command.Glossary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the installed Slurm's manual lists, Karve honours it or refuses it by name. */
@Tag("accept")
class SlurmManualTest {
    private static final Pattern ENTRY = Pattern.compile("(?m)^\\.TP.*\n(.*)");
    private static final Pattern OPTION = Pattern.compile("(?<=^|, ?)--?[A-Za-z][\\w-]*");

    /** They are about Slurm's own files and logs, or cut values that Karve prints whole. */
    private static final Set<String> IDLE_VARIABLES =
            Set.of("SLURM_CONF", "SLURM_CONF_OUT", "SLURM_DEBUG_FLAGS", "SLURM_BITSTR_LEN", "SLURM_TOPO_LEN");

    @ParameterizedTest
    @ValueSource(strings = {"sbatch", "srun", "salloc", "squeue", "sinfo", "scancel", "scontrol", "sacct", "sacctmgr"})
    void everyOptionIsKnown(String command) throws IOException {
        List<String> listed = entries(command, ".SH \"OPTIONS\"", ".SH ").stream()
                .flatMap(entry -> OPTION.matcher(entry).results().map(found -> found.group()))
                .toList();

        assertThat(listed).hasSizeGreaterThan(10);
        assertThat(Commands.named(command).create("karve").flags().stream().flatMap(flag -> flag.names().stream()))
                .containsAll(listed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            squeue; %a; -O, --Format; %.
            squeue; Account; --help; [A-Za-z].*
            sinfo; %a; suffix; %.
            sinfo; AllocMem; --help; [A-Z].*
            sacct; Account; .SH; [A-Z].{2,}
            squeue; SLURM_BITSTR_LEN; .SH; S.*
            sinfo; SINFO_ALL; .SH; S.*
            scancel; SCANCEL_ACCOUNT; .SH; S.*
            scontrol; SCONTROL_ALL; .SH; S.*
            sacct; SACCT_FEDERATION; .SH; S.*
            scontrol; abort; .SH "INTERACTIVE; [a-z]\\w+
            scontrol; Account=; .SH; (?!IRequeue)[A-Z]\\w+
            scontrol; ActiveFeatures=; .SH; [A-Z][a-z]\\w+
            scontrol; AllocNodes=; .SH; (?!Def.*PerGPU)[A-Z][a-z]\\w+
            sacctmgr; add; .SH; [a-z]\\w+
            sacctmgr; DefaultQOS=; .SH; [A-Z]\\w+
            sacctmgr; GraceTime; .SH; [A-Z][a-z]+[A-Z]\\w+
            """)
    void everyFieldVariableAndKeywordIsKnown(String command, String first, String end, String form) throws IOException {
        List<String> listed = entries(command, "\n" + first, end).stream()
                .map(entry -> entry.split("[ =\\[<{]", 2)[0])
                .filter(word -> word.matches(form) && !IDLE_VARIABLES.contains(word))
                .toList();
        var known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Glossary glossary : Commands.named(command).create("karve").glossaries()) {
            glossary.words().forEach(names -> known.addAll(List.of(names.split(" ", -1))));
            glossary.refusals().forEach(refusal -> known.addAll(refusal.words()));
        }

        assertThat(listed)
                .isNotEmpty()
                .filteredOn(word -> !known.contains(word))
                .isEmpty();
    }

    /** The first lines of the tagged paragraphs from one place in the page up to another. */
    private static List<String> entries(String command, String from, String to) throws IOException {
        Path file = Path.of("/usr/share/man/man1", command + ".1.gz");
        assumeTrue(Files.exists(file), "Slurm's manual is not installed");
        try (var in = new GZIPInputStream(Files.newInputStream(file))) {
            String page = new String(in.readAllBytes(), UTF_8)
                    .replaceAll("\\\\f.", "")
                    .replace("\\-", "-");
            Matcher start = Pattern.compile(
                            from.startsWith("\n")
                                    ? "\\.TP.*" + Pattern.quote(from) + "(?<!\\w(?=\\w))"
                                    : Pattern.quote(from))
                    .matcher(page);
            assertThat(start.find()).as(from).isTrue();
            return ENTRY.matcher(page.substring(start.start(), page.indexOf("\n" + to, start.end())))
                    .results()
                    .map(found -> found.group(1).strip())
                    .toList();
        }
    }
}
