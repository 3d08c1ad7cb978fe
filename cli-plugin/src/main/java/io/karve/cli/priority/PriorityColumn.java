package io.karve.cli.priority;

import io.karve.cli.table.Column;
import io.karve.cli.table.Label;
import io.karve.core.job.Priority;
import io.karve.core.job.Priority.Factor;
import io.karve.protocol.gateway.PriorityList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of sprio. A factor has two: its points, and its value before the weight. */
enum PriorityColumn implements Column {
    JOB_ID("i", "JOBID", null),
    PARTITION("r", "PARTITION", null),
    USER("u", "USER", null),
    ACCOUNT("o", "ACCOUNT", null),
    QOS("n", "QOSNAME", null),
    PRIORITY("Y", "PRIORITY", null),
    PRIORITY_FRACTION("y", "PRIORITY", null),
    SITE_POINTS("S", "SITE", null),
    AGE_POINTS("A", "AGE", Factor.AGE),
    AGE_FACTOR("a", "AGE", Factor.AGE),
    ASSOC_POINTS("B", "ASSOC", null),
    ASSOC_FACTOR("b", "ASSOC", null),
    FAIR_SHARE_POINTS("F", "FAIRSHARE", Factor.FAIR_SHARE),
    FAIR_SHARE_FACTOR("f", "FAIRSHARE", Factor.FAIR_SHARE),
    SIZE_POINTS("J", "JOBSIZE", Factor.SIZE),
    SIZE_FACTOR("j", "JOBSIZE", Factor.SIZE),
    RUN_TIME_POINTS("E", "RUNTIME", Factor.RUN_TIME),
    RUN_TIME_FACTOR("e", "RUNTIME", Factor.RUN_TIME),
    PARTITION_POINTS("P", "PARTITION", Factor.PARTITION),
    PARTITION_FACTOR("p", "PARTITION", Factor.PARTITION),
    QOS_POINTS("Q", "QOS", Factor.QOS),
    QOS_FACTOR("q", "QOS", Factor.QOS),
    NICE("N", "NICE", null),
    TRES("Tt", "TRES", null);

    static final List<PriorityColumn> ALL = List.of(values());

    /** Without those that only Slurm has a value for. */
    static final List<PriorityColumn> EXPORTED = ALL.stream()
            .filter(column -> column != ASSOC_POINTS && column != ASSOC_FACTOR && column != TRES)
            .toList();

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Label label;

    private final @Nullable Factor factor;

    PriorityColumn(String letters, String header, @Nullable Factor factor) {
        label = new Label(letters, "", header);
        this.factor = factor;
    }

    @Override
    public Label label() {
        return label;
    }

    @Override
    public boolean isNumber() {
        return this != PARTITION && this != USER && this != ACCOUNT && this != QOS && this != TRES;
    }

    @Override
    public boolean isCut() {
        return !isNumber() || this == PRIORITY_FRACTION;
    }

    private boolean isPoints() {
        return Character.isUpperCase(label.letters().charAt(0));
    }

    /** As a part of the default format, if its factor has a weight. */
    String ifWeighted(Map<Factor, Integer> weights, boolean points) {
        return factor == null || isPoints() != points || weights.getOrDefault(factor, 0) == 0
                ? ""
                : (points ? " %.10" : " %10") + label.letters();
    }

    String text(PriorityList.Line line) {
        Priority priority = line.priority();
        if (factor != null) {
            return isPoints()
                    ? priority.points().getOrDefault(factor, 0L).toString()
                    : String.format(Locale.ROOT, "%.7f", priority.factors().getOrDefault(factor, 0.0));
        }
        return switch (this) {
            case JOB_ID -> line.id().toString();
            case PARTITION -> priority.partition();
            case USER -> line.user();
            case ACCOUNT -> line.association().account();
            case QOS -> line.association().qos();
            case PRIORITY -> Long.toString(priority.total());
            case PRIORITY_FRACTION -> String.format(Locale.ROOT, "%.14f", (double) priority.total() / Priority.MOST);
            case SITE_POINTS -> Long.toString(Priority.BASE);
            case NICE -> Long.toString(priority.nice());
            case ASSOC_POINTS -> "0";
            case ASSOC_FACTOR -> "0.0000000";
            default -> "";
        };
    }

    String weight(Map<Factor, Integer> weights) {
        if (factor != null) {
            return weights.getOrDefault(factor, 0).toString();
        }
        return switch (this) {
            case JOB_ID -> "Weights";
            case SITE_POINTS -> "1";
            case ASSOC_POINTS, ASSOC_FACTOR -> "0";
            default -> "";
        };
    }

    Comparator<PriorityList.Line> order() {
        return isNumber()
                ? Comparator.comparingDouble(line -> Double.parseDouble(text(line)))
                : Comparator.comparing(this::text);
    }
}
