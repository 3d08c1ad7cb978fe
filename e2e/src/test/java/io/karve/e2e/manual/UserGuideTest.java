package io.karve.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Types each page of the user guide into one shell, from top to bottom, on the lab that the guide starts. */
@Tag("accept")
class UserGuideTest {
    private static final Path GUIDE = Layout.checkout().resolve("docs/user");
    private static final String END = "=== end of the example";

    private static TestLab lab;

    private final Shell sh = lab.shell();

    @BeforeAll
    static void startTheLab() {
        lab = TestLab.empty();
        lab.dev("up --gpus 2").orFail();
    }

    @AfterEach
    void cancelWhatAFailedPageLeft() {
        sh.out("scancel --me");
        sh.awaitOutput("squeue -h", "");
    }

    @AfterAll
    static void stopTheLab() {
        lab.close();
    }

    static List<String> pagesWithExamples() throws IOException {
        try (Stream<Path> pages = Files.list(GUIDE)) {
            return pages.map(page -> page.getFileName().toString())
                    // Its example is Python, and the suite "clients" runs the real tools.
                    .filter(page -> !page.equals("workflow-tools.md"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pagesWithExamples")
    void everyCommandWorksAndPrintsWhatThePageShows(String page) throws IOException {
        List<Example> examples = Example.allOn(Files.readString(GUIDE.resolve(page)));
        assertThat(examples).anyMatch(example -> !example.shown().isEmpty());
        long jobBefore = Long.parseLong(sh.submit("--wait --wrap true"));

        Ran typed = sh.run("exec 2>&1; set -eo pipefail; unset DISPLAY BROWSER; cp -r %s .\n"
                        .formatted(Layout.checkout().resolve("samples"))
                + examples.stream()
                        .map(example -> example.script() + "echo " + END + "\n")
                        .collect(Collectors.joining()));

        List<String> outputs = Pattern.compile(END + "\n")
                .splitAsStream(typed.orFail() + "\n ")
                .toList();
        for (int i = 0; i < examples.size(); i++) {
            Example example = examples.get(i);
            assertThat(general(outputs.get(i)
                            .replace(" " + sh.user() + " ", " ada ")
                            .lines()))
                    .as(example.commands())
                    .containsAll(general(example.shown().stream()));
        }
        sh.awaitOutput("squeue -h", "");
        assertThat(sh.out("sacct -XnP -S now-1hours -o jobidraw,state,jobname").lines())
                .filteredOn(job -> Long.parseLong(job.replaceFirst("\\D.*", "")) > jobBefore)
                .isNotEmpty()
                .allMatch(job -> job.matches(".*\\|(COMPLETED|CANCELLED).*"));
    }

    /** Hides what differs from run to run: ids, times, the choice of nodes, and how far a job had come. */
    private static List<String> general(Stream<String> lines) {
        return lines.map(line -> line.strip().replaceAll("\\s+", " "))
                .map(line -> line.replaceAll(
                        "(?i)(?<=job |job <|starting at |\\bn)\\d+|^\\d+(?=\\.karve| main)|(\\d+-\\d+-\\d+T)?\\d+(:\\d\\d)+",
                        "#"))
                .toList();
    }
}
