package io.karve.e2e.manual;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The manual's reference to the metrics, made from what an operator serves. */
final class MetricsPage {
    private static final String HEAD = """
            <!-- Generated from a running operator's /q/metrics by ReferencePagesTest. -->
            # Metrics

            The operator serves these at `/q/metrics` on port 8080. The gauges of jobs and nodes come from the leader alone, so they can
            be summed over replicas. [Monitoring](../admin/monitoring.md) shows how to scrape them.

            | Metric | Type | Labels | Meaning |
            |---|---|---|---|
            """;

    /** A metric's help, its type, and the labels of its first series. */
    private static final Pattern METRIC =
            Pattern.compile("# HELP (karve_\\w+) (.*)\n# TYPE \\1 (\\w+)\n\\w+(\\{.*})? ");

    private static final Pattern LABEL = Pattern.compile("[{,](?!le=)(\\w+)=\"");

    private MetricsPage() {}

    static String of(String scrape) {
        return METRIC.matcher(scrape)
                .results()
                .map(metric -> "| `%s` | %s | %s | %s |\n"
                        .formatted(metric.group(1), metric.group(3), labels(metric.group()), metric.group(2)))
                .collect(Collectors.joining("", HEAD, ""));
    }

    private static String labels(String series) {
        return LABEL.matcher(series)
                .results()
                .map(label -> "`" + label.group(1) + "`")
                .collect(Collectors.joining(", "));
    }
}
