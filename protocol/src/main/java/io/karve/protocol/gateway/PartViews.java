package io.karve.protocol.gateway;

import io.karve.core.job.HetPart;
import io.karve.core.job.Size;
import io.karve.core.job.Usage;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The gateway and accounting have a heterogeneous job as one, with its totals. Slurm's listings show a line for each part. */
public final class PartViews {
    private static final String OFFSET = "part";

    private PartViews() {}

    /** Which part of its job this line is. */
    public static Optional<Integer> offsetOf(JobView line) {
        return Optional.ofNullable(line.options().get(OFFSET)).map(Integer::valueOf);
    }

    /** A heterogeneous job as a line for each part, and any other view as it is. */
    public static Stream<JobView> unfolded(JobView job) {
        List<HetPart> parts = HetPart.in(job.options());
        if (parts.isEmpty()) {
            return Stream.of(job);
        }
        var shared = new TreeMap<>(job.options());
        // A view tells how its dependency stands, in words that a request does not have.
        String dependency = shared.remove(Field.DEPENDENCY.name());
        List<JobRequest> requests = JobRequest.fromMap(shared).parts();
        return IntStream.range(0, parts.size()).mapToObj(at -> {
            var options = new TreeMap<>(requests.get(at).toMap());
            options.put(OFFSET, Integer.toString(at));
            options.compute(Field.DEPENDENCY.name(), (_, _) -> dependency);
            HetPart part = parts.get(at);
            Size size = part.size();
            JobView.Estimate planned = job.estimate();
            return new JobView(
                    job.id(),
                    job.resource(),
                    requests.get(at).name().orElse(job.name()),
                    job.owner(),
                    part.partition(),
                    job.phase(),
                    job.reason(),
                    job.message(),
                    job.priority(),
                    options,
                    new JobView.Size(size.nodes(), size.tasks(), size.cpus(), size.memory(), size.gpus(), part.price()),
                    job.timeLimit(),
                    job.times(),
                    nodesOf(at, parts, job.nodes()),
                    planned == null
                            ? null
                            : new JobView.Estimate(
                                    planned.start(), nodesOf(at, parts, planned.nodes()), planned.reserved()),
                    job.exit(),
                    job.cancelledBy(),
                    job.restarts(),
                    job.files(),
                    job.submitHost());
        });
    }

    /** A plan may have more nodes than the least that the parts need, and then each shows all. */
    private static List<String> nodesOf(int at, List<HetPart> parts, List<String> nodes) {
        return nodes.size()
                        == parts.stream().mapToInt(part -> part.size().nodes()).sum()
                ? HetPart.cut(nodes, parts).get(at)
                : nodes;
    }

    /** What was measured is the whole job's, and stands with the first part. A step stands with the first that it ran in. */
    public static Stream<JobRecord> unfolded(JobRecord record) {
        if (!record.job().options().containsKey(Field.PART_SIZES.name())) {
            return Stream.of(record);
        }
        return unfolded(record.job())
                .map(part -> new JobRecord(
                        part,
                        offsetOf(part).equals(Optional.of(0)) ? record.usage() : Usage.UNKNOWN,
                        record.steps().stream()
                                .filter(step ->
                                        part.nodes().contains(step.nodes().getFirst()))
                                .toList()));
    }
}
