package io.karve.core.allocation;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.GpuNeeds;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.Switches;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All of a request that decides where it fits. Jobs of one shape fit, or fail to, together.
 *
 * @param further the later parts of a heterogeneous job, whose first is this shape. Only that has the time and the licences
 */
public record Shape(
        String partition,
        Optional<NodeRange> nodes,
        Optional<Integer> tasks,
        Optional<Integer> tasksPerNode,
        int cpusPerTask,
        boolean wholeCores,
        Optional<Memory> memory,
        Optional<Memory> memoryPerCpu,
        GpuNeeds gpus,
        Resources gres,
        Optional<TimeLimit> timeLimit,
        boolean exclusive,
        Constraint constraint,
        HostList nodeList,
        HostList exclude,
        String reservation,
        Optional<Integer> switches,
        Licenses licenses,
        Particulars particulars,
        List<Shape> further) {

    static Shape of(JobRequest request, String partition) {
        return new Shape(
                partition,
                request.nodes(),
                request.tasks(),
                request.tasksPerNode(),
                request.cpusPerTask().orElse(1),
                request.wholeCores(),
                request.memory(),
                request.memoryPerCpu(),
                request.gpus(),
                request.gres(),
                request.timeLimit(),
                request.exclusive(),
                request.constraint(),
                request.nodeList(),
                request.exclude(),
                request.get(Field.RESERVATION).orElse(""),
                request.get(Field.SWITCHES).map(Switches::count),
                request.get(Field.LICENSES).orElse(Licenses.NONE),
                Particulars.of(request),
                List.of());
    }

    /** Each part gets the fewest nodes that will do, since the others may need the rest. */
    static Shape ofParts(JobRequest request, Function<JobRequest, String> partitionOf) {
        List<JobRequest> parts = request.with(Field.USE_MIN_NODES, "true").parts();
        Shape first = of(parts.getFirst(), partitionOf.apply(parts.getFirst()));
        return first.withFurther(parts.stream()
                .skip(1)
                .map(part -> of(
                        part.only(field -> field != Field.TIME_LIMIT && field != Field.LICENSES),
                        partitionOf.apply(part)))
                .toList());
    }

    /** Each as the shape of an ordinary job, with the whole job's time. */
    List<Shape> parts() {
        return Stream.concat(
                        Stream.of(withFurther(List.of())),
                        further.stream().map(part -> part.with(part.partition, timeLimit, reservation)))
                .toList();
    }

    private Shape withFurther(List<Shape> others) {
        return with(partition, timeLimit, reservation, others);
    }

    boolean wantsMostNodes() {
        return particulars.spread() || (nodes.isPresent() && !particulars.useMinNodes());
    }

    Shape in(String other) {
        return with(other, timeLimit, reservation);
    }

    Shape unreserved() {
        return with(partition, timeLimit, "");
    }

    /** In a reservation the time stays, since a job with no limit can start there when one with a limit cannot. */
    public Shape withoutTime() {
        return reservation.isEmpty() ? with(partition, Optional.empty(), reservation) : this;
    }

    private Shape with(String otherPartition, Optional<TimeLimit> otherLimit, String otherReservation) {
        return with(otherPartition, otherLimit, otherReservation, further);
    }

    private Shape with(
            String otherPartition, Optional<TimeLimit> otherLimit, String otherReservation, List<Shape> others) {
        return new Shape(
                otherPartition,
                nodes,
                tasks,
                tasksPerNode,
                cpusPerTask,
                wholeCores,
                memory,
                memoryPerCpu,
                gpus,
                gres,
                otherLimit,
                exclusive,
                constraint,
                nodeList,
                exclude,
                otherReservation,
                switches,
                licenses,
                particulars,
                others);
    }
}
