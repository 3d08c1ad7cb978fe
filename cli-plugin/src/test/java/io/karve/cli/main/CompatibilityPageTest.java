package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CompatibilityPageTest {
    private static final String MARK = "<!-- CompatibilityPageTest writes the rest. -->\n";
    private static final Path CHECKOUT = Path.of("..");

    @Test
    void pageListsWhatTheTablesAndCasesSay() throws IOException {
        Path file = CHECKOUT.resolve("docs/compatibility.md");
        String before = Files.readString(file);
        assertThat(before).contains(MARK);
        String after = before.substring(0, before.indexOf(MARK))
                + MARK
                + new CompatibilityPage(CHECKOUT.resolve("e2e/cases")).text();
        if (!after.equals(before)) {
            Files.writeString(file, after);
        }

        assertThat(after)
                .contains("### sbatch", "`-p --partition`", "`JobID %A`", "| `top` | order your own jobs", "### bsub");
        assertThat(before.equals(after))
                .as("docs/compatibility.md was stale and has been rewritten; commit it")
                .isTrue();
    }
}
