package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.Memory;
import java.util.Optional;

/**
 * The parts of a shape that few jobs have. A count of 0 was not given.
 *
 * @param tasksPerSocket the largest int if it was not given, as is tasksPerCore
 */
public record Particulars(
        int minCpus,
        Memory tmpDisk,
        int sockets,
        int coresPerSocket,
        int threadsPerCore,
        int tasksPerSocket,
        int tasksPerCore,
        Constraint prefer,
        boolean useMinNodes,
        boolean spread,
        boolean overcommit,
        boolean noKill) {
    private static final int ANY = Integer.MAX_VALUE;
    private static final Particulars NONE = read(JobRequest.EMPTY);

    /** Jobs with none of them share one instance, which makes their shapes quick to compare. */
    static Particulars of(JobRequest request) {
        Particulars own = read(request);
        return own.equals(NONE) ? NONE : own;
    }

    private static Particulars read(JobRequest request) {
        return new Particulars(
                request.get(Field.MIN_CPUS).orElse(0),
                request.get(Field.TMP_DISK).orElse(Memory.NONE),
                request.get(Field.SOCKETS_PER_NODE).orElse(0),
                request.get(Field.CORES_PER_SOCKET).orElse(0),
                request.get(Field.THREADS_PER_CORE).orElse(0),
                request.get(Field.TASKS_PER_SOCKET).orElse(ANY),
                request.get(Field.TASKS_PER_CORE).orElse(ANY),
                request.get(Field.PREFER).orElse(Constraint.NONE),
                request.get(Field.USE_MIN_NODES).orElse(false),
                request.get(Field.SPREAD).orElse(false),
                request.overcommits(),
                request.get(Field.NO_KILL).orElse(false));
    }

    boolean rulesOutNodes() {
        return tmpDisk.megabytes() > 0
                || sockets > 1
                || coresPerSocket > 1
                || threadsPerCore > 1
                || (tasksPerCore > 1 && tasksPerCore < ANY);
    }

    /** The first option that the node does not meet. */
    Optional<String> lackedBy(Host host, PartitionConfig partition) {
        if (host.config().tmpDisk().megabytes() < tmpDisk.megabytes()) {
            return Optional.of("--tmp=" + tmpDisk);
        } else if (host.sockets() < sockets) {
            return Optional.of("--sockets-per-node=" + sockets);
        } else if (host.coresPerSocket() < coresPerSocket) {
            return Optional.of("--cores-per-socket=" + coresPerSocket);
        } else if (host.threadsPerCore() < threadsPerCore) {
            return Optional.of("--threads-per-core=" + threadsPerCore);
        } else if (tasksPerCore > 1 && partition.countsThreads() && host.threadsPerCore() > tasksPerCore) {
            return Optional.of("--ntasks-per-core=" + tasksPerCore + " (a job uses one thread of a core, or all)");
        }
        return Optional.empty();
    }

    /** For the end of a refusal: those that leave a job less room than its other options suggest. */
    String narrowing() {
        return (minCpus > 0 ? "; it has --mincpus=" + minCpus : "")
                + (tasksPerSocket < ANY ? "; it has --ntasks-per-socket=" + tasksPerSocket : "")
                + (noKill ? "; --no-kill keeps it to one node" : "");
    }
}
