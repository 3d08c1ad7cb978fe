package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobDetail;
import io.karve.cli.jobs.JobValues;
import io.karve.cli.jobs.StepColumn;
import io.karve.cli.jobs.StepListing;
import io.karve.cli.jobs.Wording;
import io.karve.cli.nodes.NodeDetail;
import io.karve.cli.selection.PartNames;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code scontrol show} of jobs and steps. */
record ShownJobs(Caller caller, Gateway gateway, Paragraphs out) {
    int jobs(Optional<String> id) {
        PartNames named = PartNames.in(id.stream().toList());
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(JobFilter.ALL.naming(named.jobs()), true));
        List<JobView> lines = reply.jobs().stream()
                .flatMap(PartViews::unfolded)
                .filter(named.meant())
                .toList();
        if (lines.isEmpty() && id.isPresent()) {
            caller.err().println("slurm_load_jobs error: Invalid job id specified");
            return 1;
        }
        var cells =
                new JobCells(Wording.SCONTROL, reply.now(), TimeFormat.of(caller, reply.now()), MemoryUnit.FITTING, "");
        if (out.export().isPresent()) {
            var columns = JobColumn.OF_QUEUE.stream()
                    .filter(column -> column != JobColumn.CLUSTER)
                    .toList();
            out.export().get().open(caller.out(), "jobs", true, columns).print(lines, new JobValues(cells)::of);
            return 0;
        }
        Map<JobId, List<JobDetail.Held>> places = out.manner().details() ? places(reply.jobs()) : Map.of();
        for (JobView job : lines) {
            Set<String> own = Set.copyOf(job.nodes());
            JobDetail.of(
                            job,
                            cells,
                            places.getOrDefault(job.id(), List.of()).stream()
                                    .filter(held -> own.contains(held.place().node()))
                                    .toList())
                    .print(caller.out(), out.manner().oneLine());
        }
        return lines.isEmpty() ? out.nothing("No jobs in the system") : 0;
    }

    private Map<JobId, List<JobDetail.Held>> places(List<JobView> jobs) {
        var nodes = new NodeDetail(gateway.call(new GatewayCall.DescribeCluster()), out.times());
        List<JobId> placed = jobs.stream()
                .filter(job -> !job.nodes().isEmpty())
                .map(JobView::id)
                .toList();
        return gateway.call(new GatewayCall.ListPlaces(placed)).places().stream()
                .map(place -> new JobDetail.Held(place, nodes.gpusOf(place.node(), place.gpus())))
                .collect(Collectors.groupingBy(held -> held.place().job()));
    }

    int steps(Optional<String> name) {
        var steps = new StepListing(JobFilter.ALL, name.stream().toList(), caller, gateway);
        if (out.export().isPresent() && !(steps.isEmpty() && name.isPresent())) {
            steps.export(out.export().get().open(caller.out(), "steps", true, List.copyOf(StepColumn.ALL)));
            return 0;
        }
        steps.printDetails(caller.out(), out.manner().oneLine());
        if (!steps.isEmpty()) {
            return 0;
        }
        return name.isPresent() ? out.notFound("Job step", name.get()) : out.nothing("No job steps in the system");
    }
}
