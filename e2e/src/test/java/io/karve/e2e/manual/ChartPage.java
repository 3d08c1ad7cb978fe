package io.karve.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The manual's reference to the chart, made from values.yaml and its comments, which a YAML parser would drop. */
final class ChartPage {
    private static final String HEAD = """
            <!-- Generated from charts/karve/values.yaml by ReferencePagesTest. -->
            # The chart's values

            Give these in a file with `-f`, or with `--set`. A misspelt one is refused. [Installing Karve](../admin/install.md) has
            an example.

            | Value | Default | Meaning |
            |---|---|---|
            """;
    private static final Pattern KEY = Pattern.compile("( *)(\\w+): *(.*)");

    private ChartPage() {}

    private record Value(String path, String standard, String meaning) {}

    static String of(List<String> lines) {
        var values = new ArrayList<Value>();
        var path = new ArrayList<String>();
        var comment = new ArrayList<String>();
        for (String line : lines) {
            String text = line.strip();
            var key = KEY.matcher(line);
            if (text.startsWith("#")) {
                comment.add(text.substring(1).strip());
            } else if (text.startsWith("- ")) {
                Value list = values.removeLast();
                values.add(new Value(list.path(), (list.standard() + " " + text).strip(), list.meaning()));
            } else if (key.matches()) {
                path.subList(key.group(1).length() / 2, path.size()).clear();
                path.add(key.group(2));
                values.add(new Value(String.join(".", path), key.group(3), String.join(" ", comment)));
                comment.clear();
            }
        }
        var page = new StringBuilder(HEAD);
        for (Value value : values) {
            if (!value.standard().isEmpty()) {
                assertThat(value.meaning())
                        .as("the comment above %s in values.yaml", value.path())
                        .endsWith(".");
            }
            if (!value.meaning().isEmpty()) {
                String standard = value.standard().isEmpty() ? "" : "`" + value.standard() + "`";
                page.append("| `%s` | %s | %s |\n".formatted(value.path(), standard, value.meaning()));
            }
        }
        return page.toString();
    }
}
