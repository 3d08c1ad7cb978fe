package io.karve.cli.accounting;

import io.karve.cli.command.Gateway;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.core.job.Meter;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Says how much of its CPUs, memory and GPUs a job has used, in the lines of the script that comes with Slurm. */
public final class Seff extends JobSummary {
    public Seff() {
        super("seff");
    }

    @Override
    List<String> lines(JobView job, Consumption used, JobCells cells) {
        JobView.Size size = job.size();
        var lines = new ArrayList<String>();
        lines.add("Job ID: " + ArrayViews.rawIdOf(job));
        ArrayViews.indicesOf(job).ifPresent(_ -> lines.add("Array Job ID: " + ArrayViews.nameOf(job)));
        lines.add("Cluster: " + cells.cluster());
        lines.add("User/Group: " + job.owner().name() + "/" + job.owner().group());
        lines.add("State: " + job.phase().name()
                + (job.exit() == null ? "" : " (exit code " + job.exit().shellStatus() + ")"));
        if (size.cpus() == 1) {
            lines.add("Cores: 1");
        } else {
            lines.add("Nodes: " + size.nodes());
            lines.add("Cores per node: " + Math.ceilDiv(size.cpus(), Math.max(1, size.nodes())));
        }
        if (job.times().started() == null) {
            lines.add("Efficiency not available for a job that has not run.");
            return lines;
        }
        lines.add("CPU Utilized: " + time(used, MeterColumn.TOTAL_CPU));
        lines.add("CPU Efficiency: "
                + share(used, MeterColumn.CPU_EFFICIENCY, cells.text(JobColumn.CPU_TIME, job) + " core-walltime"));
        lines.add("Job Wall-clock time: " + cells.text(JobColumn.ELAPSED, job));
        lines.add("Memory Utilized: "
                + used.usage().total(Meter.PEAK_MEMORY).map(JobSummary::size).orElse(UNKNOWN));
        lines.add("Memory Efficiency: "
                + share(used, MeterColumn.MEMORY_EFFICIENCY, size(size.memory().bytes())));
        if (size.gpus() > 0) {
            lines.add("GPU Efficiency: "
                    + used.usage()
                            .total(Meter.GPU_PERCENT)
                            .flatMap(percent -> Consumption.percent(percent, 100.0 * size.gpus()))
                            .map(percent -> percent + "% of " + size.gpus() + (size.gpus() == 1 ? " GPU" : " GPUs"))
                            .orElse(UNKNOWN));
            lines.add("GPU Memory Utilized: "
                    + used.usage()
                            .total(Meter.PEAK_GPU_MEMORY)
                            .map(JobSummary::size)
                            .orElse(UNKNOWN));
        }
        return lines;
    }

    @Override
    Map<JobId, List<String>> remarks(List<JobId> jobs, Gateway gateway) {
        return jobs.stream()
                .distinct()
                .gather(Gatherers.windowFixed(GatewayCall.ReadWaste.MOST))
                .flatMap(some -> gateway.call(new GatewayCall.ReadWaste(some)).jobs().stream())
                .collect(Collectors.toMap(
                        GatewayCall.Waster::id,
                        job -> job.flags().stream()
                                .map(flag -> "Waste: " + flag.words())
                                .toList()));
    }

    private static String share(Consumption used, MeterColumn column, String whole) {
        return used.of(column).map(percent -> percent + "% of " + whole).orElse(UNKNOWN);
    }
}
