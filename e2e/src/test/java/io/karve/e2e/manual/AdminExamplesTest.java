package io.karve.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The YAML in the admin guide is a resource, the spec of one, or the chart's values. Its first line says which. */
class AdminExamplesTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```yaml\n(.*?)```");
    private static final Pattern SPEC = Pattern.compile("spec: +# of (?:the|a) (\\w+)\n");
    private static final String VALUES = "# values.yaml\n";

    private static List<String> examples() throws IOException {
        Path docs = Layout.checkout().resolve("docs");
        var text = new StringBuilder(Files.readString(docs.resolve("reference/resources.md")));
        try (var pages = Files.newDirectoryStream(docs.resolve("admin"))) {
            for (Path page : pages) {
                text.append(Files.readString(page));
            }
        }
        return EXAMPLE.matcher(text).results().map(block -> block.group(1)).toList();
    }

    @Test
    void theApiServerTakesEveryExample() throws IOException {
        Shell sh = TestLab.shared().shell();
        var resources = new ArrayList<String>();
        for (String example : examples()) {
            var spec = SPEC.matcher(example);
            if (example.startsWith(VALUES)) {
                resources.add(siteOf(sh, example));
            } else if (spec.lookingAt()) {
                resources.add("apiVersion: karve.io/v1\nkind: %s\nmetadata: {name: karve}\n%s"
                        .formatted(spec.group(1), example));
            } else {
                resources.add(example);
            }
        }
        sh.write("examples.yaml", String.join("\n---\n", resources));

        assertThat(sh.out("kubectl apply --server-side --force-conflicts --dry-run=server -o name -f examples.yaml")
                        .lines())
                .hasSizeGreaterThan(resources.size())
                .contains("cluster.karve.io/karve", "job.karve.io/simulate");
    }

    /** Helm renders the whole chart to show this part, which is the one whose fields its schema leaves unchecked. */
    private static String siteOf(Shell sh, String values) {
        sh.write("values.yaml", values);
        return sh.out("helm template karve %s --namespace karve-system -f values.yaml --show-only templates/site.yaml"
                .formatted(Layout.checkout().resolve("charts/karve")));
    }
}
