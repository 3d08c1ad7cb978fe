package io.karve.cli.smap;

import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.Wording;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.Slot;
import io.karve.core.job.Phase;
import io.karve.protocol.gateway.JobView;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The queue in squeue's columns, each as wide as its values need, up to a part of the screen. */
record QueueChart(Snapshot cluster, int columns) {
    private record Heading(JobColumn column, String title, boolean right) {}

    private static final List<Heading> HEADINGS = List.of(
            new Heading(JobColumn.ID, "JOBID", true),
            new Heading(JobColumn.PARTITION, "PARTITION", false),
            new Heading(JobColumn.NAME, "NAME", false),
            new Heading(JobColumn.USER, "USER", false),
            new Heading(JobColumn.STATE_CODE, "ST", false),
            new Heading(JobColumn.ELAPSED, "TIME", true),
            new Heading(JobColumn.NODES, "NODES", true),
            new Heading(JobColumn.CPUS, "CPUS", true));

    /** A heading and as many jobs as fit below it. */
    List<Line> lines(int rows) {
        var cells = new JobCells(Wording.SQUEUE, cluster.queue().now(), ZoneOffset.UTC, MemoryUnit.FITTING, "");
        List<JobView> jobs =
                cluster.queue().jobs().stream().limit(Math.max(0, rows - 1)).toList();
        List<Slot<Heading>> slots = HEADINGS.stream()
                .map(heading -> {
                    int widest = jobs.stream()
                            .mapToInt(job -> cells.text(heading.column(), job).length())
                            .max()
                            .orElse(0);
                    int width = Math.max(heading.title().length(), Math.min(widest, Math.max(12, columns / 6)));
                    return new Slot<>(heading, width, heading.right(), " ");
                })
                .toList();
        var lines = new ArrayList<Line>();
        lines.add(Line.of(Ink.REVERSE, row(slots, Heading::title) + "NODELIST(REASON)")
                .padTo(columns, Ink.REVERSE));
        for (JobView job : jobs) {
            boolean waits = job.phase() == Phase.PENDING;
            lines.add(Line.of(Ink.PLAIN, row(slots, heading -> cells.text(heading.column(), job)))
                    .add(waits ? Ink.YELLOW : Ink.GREEN, cells.text(JobColumn.NODES_OR_REASON, job))
                    .add(Ink.PLAIN, waits ? " " + job.message() : ""));
        }
        return lines;
    }

    private static String row(List<Slot<Heading>> slots, Function<Heading, String> values) {
        var row = new StringBuilder();
        slots.forEach(slot -> slot.append(row, slot.cut(values.apply(slot.column()), "+")));
        return row.toString();
    }
}
