package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Memory;
import java.util.Objects;
import java.util.Optional;

/** The cores and memory that a part of a job takes on a node, by the job's options and its partition's rules. */
final class Sizing {
    private enum Basis {
        ALL,
        NODE,
        GPU,
        CPU,
        PROPORTION
    }

    // The options as plain numbers, since a search asks about many nodes.
    private final boolean countsThreads;
    private final boolean exclusive;
    private final int cpusPerTask;
    private final int cpusPerGpu;
    private final int minCpus;
    private final boolean overcommit;
    private final int tasksPerSocket;
    private final boolean needsSeveralSockets;
    private final int cpuLimit;
    private final long memoryLimit;
    private final Basis basis;
    private final long each;

    Sizing(Shape shape, int mostTasksPerNode, PartitionConfig partition) {
        countsThreads = partition.countsThreads() && !shape.wholeCores();
        exclusive = shape.exclusive();
        cpusPerTask = shape.cpusPerTask();
        cpusPerGpu = shape.gpus().cpusPerGpu();
        minCpus = shape.particulars().minCpus();
        overcommit = shape.particulars().overcommit();
        tasksPerSocket = shape.particulars().tasksPerSocket();
        needsSeveralSockets = mostTasksPerNode > tasksPerSocket;
        cpuLimit = Objects.requireNonNullElse(partition.maxCpusPerNode(), Integer.MAX_VALUE);
        Memory limit = partition.maxMemoryPerNode();
        memoryLimit = limit == null ? Long.MAX_VALUE : limit.megabytes();
        Optional<Memory> perGpu = shape.gpus().memoryPerGpu();
        each = shape.memory()
                .or(() -> perGpu)
                .or(shape::memoryPerCpu)
                .or(() -> Optional.ofNullable(partition.defaultMemoryPerCpu()))
                .orElse(Memory.NONE)
                .megabytes();
        if (shape.memory().or(shape::memoryPerCpu).or(() -> perGpu).equals(Optional.of(Memory.NONE))) {
            basis = Basis.ALL;
        } else if (shape.memory().isPresent()) {
            basis = Basis.NODE;
        } else if (perGpu.isPresent()) {
            basis = Basis.GPU;
        } else {
            basis = each == 0 ? Basis.PROPORTION : Basis.CPU;
        }
    }

    int cpusPerCore(Host host) {
        return countsThreads ? host.threadsPerCore() : 1;
    }

    boolean fits(Host host, Division.Part part, Room room) {
        return cores(host, part) <= room.cores()
                && part.tasks() <= (long) tasksPerSocket * host.sockets()
                && cpusAsked(host, part) <= mostCpus(host)
                && megabytes(host, part) <= Math.min(room.megabytes(), mostMegabytes(host));
    }

    long cpusUsed(Division.Part part) {
        long ofTasks = (overcommit ? 1L : part.tasks()) * cpusPerTask;
        return Math.max(Math.max(ofTasks, minCpus), (long) part.gpus() * cpusPerGpu);
    }

    long cpusAsked(Host host, Division.Part part) {
        return takesAllCores(host) ? cores(host, part) * cpusPerCore(host) : cpusUsed(part);
    }

    /** The most CPUs that one job can have on the node. */
    int mostCpus(Host host) {
        return Math.min(host.offered().cores() * cpusPerCore(host), cpuLimit);
    }

    long mostMegabytes(Host host) {
        return Math.min(host.offered().megabytes(), memoryLimit);
    }

    long cores(Host host, Division.Part part) {
        return Math.max(
                coresUsed(host, part), takesAllCores(host) ? host.offered().cores() : 0);
    }

    /** Cores are planned by number, so only a job that has them all is sure of some on each socket. */
    private boolean takesAllCores(Host host) {
        return exclusive || (needsSeveralSockets && host.sockets() > 1);
    }

    private long coresUsed(Host host, Division.Part part) {
        return countsThreads ? Math.ceilDiv(cpusUsed(part), host.threadsPerCore()) : cpusUsed(part);
    }

    /** Only for a part whose cores and GPUs the node has. What an exclusive job gets unasked brings memory as far as there is some. */
    long megabytes(Host host, Division.Part part) {
        long most = mostMegabytes(host);
        Room all = host.offered();
        return switch (basis) {
            case ALL -> Math.max(1, most);
            case NODE -> each;
            case GPU -> Math.max(each * part.gpus(), Math.min(most, exclusive ? each * Long.bitCount(all.gpus()) : 0));
            case CPU -> {
                long perCore = each * cpusPerCore(host);
                yield Math.max(perCore * coresUsed(host, part), Math.min(most, perCore * cores(host, part)));
            }
            case PROPORTION -> Math.max(1, Math.min(most, all.megabytes() * cores(host, part) / all.cores()));
        };
    }
}
