package io.karve.core.steps;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.CpuBind;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.Hint;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out which hardware threads a step has on one node, and which of them each of its tasks runs on. */
public final class CpuBinder {
    /** One of the step's CPUs: a core, or a thread where the job counts those. */
    private record Cpu(Hardware.Core core, IndexSet threads) {}

    private final JobRequest step;
    private final List<Cpu> cpus;
    private final IndexSet threads;

    /** The slots are those of a {@link StepLayout.Place}, and the request is its layout's. */
    public CpuBinder(Hardware hardware, Share share, IndexSet slots, JobRequest step) {
        this.step = step;
        var ofJob = new ArrayList<Cpu>();
        boolean countsThreads = share.cpus() > share.cores().size();
        share.cores().stream().mapToObj(hardware.cores()::get).forEach(core -> {
            if (countsThreads) {
                core.threads().stream().forEach(thread -> ofJob.add(new Cpu(core, IndexSet.of(thread))));
            } else {
                ofJob.add(new Cpu(core, core.threads()));
            }
        });
        List<Cpu> held = slots.stream().mapToObj(ofJob::get).toList();
        threads = threadsOf(held.stream());
        var seen = new HashSet<Hardware.Core>();
        cpus = !step.wholeCores()
                ? held
                : held.stream()
                        .filter(cpu -> seen.add(cpu.core()))
                        .map(cpu -> new Cpu(
                                cpu.core(), IndexSet.of(cpu.threads().stream().limit(1))))
                        .toList();
    }

    /** All that the step has, by the kernel's numbers. */
    public IndexSet threads() {
        return threads;
    }

    /** For each task of the node, in the order of their ranks. An unbound task has all of the step's. */
    public List<IndexSet> bind(CpuBind bind, int tasks) {
        Distribution.Sockets order = step.distribution().sockets();
        Optional<Hint> hint = step.get(Field.HINT);
        if (order == Distribution.Sockets.UNSAID && hint.equals(Optional.of(Hint.MEMORY_BOUND))) {
            order = Distribution.Sockets.CYCLIC;
        }
        boolean implied = hint.isPresent()
                || order != Distribution.Sockets.UNSAID
                || step.get(Field.TASKS_PER_SOCKET).isPresent();
        List<List<Cpu>> dealt = deal(order, tasks);
        return IntStream.range(0, tasks)
                .mapToObj(task -> switch (bind.to()) {
                    case UNSAID -> implied ? threadsOf(dealt.get(task).stream()) : threads;
                    case NONE -> threads;
                    case RANK -> cpus.get(task % cpus.size()).threads();
                    case THREADS -> threadsOf(dealt.get(task).stream());
                    case CORES ->
                        widened(
                                dealt.get(task),
                                core -> core.threads().stream().min().orElseThrow());
                    case SOCKETS -> widened(dealt.get(task), Hardware.Core::socket);
                    case LDOMS -> widened(dealt.get(task), Hardware.Core::numa);
                    case MASKS -> masked(bind.masks().get(task % bind.masks().size()));
                })
                .toList();
    }

    private List<List<Cpu>> deal(Distribution.Sockets order, int tasks) {
        boolean inTurn = order == Distribution.Sockets.CYCLIC || order == Distribution.Sockets.FCYCLIC;
        int perSocket = step.get(Field.TASKS_PER_SOCKET).orElse(Integer.MAX_VALUE);
        int onSocket = 0;
        var sockets = new ArrayDeque<Deque<Cpu>>();
        var dealt = new ArrayList<List<Cpu>>();
        for (int task = 0; task < tasks; task++) {
            var own = new ArrayList<Cpu>();
            int wanted = Math.min(step.cpusPerTask().orElse(1), cpus.size());
            while (own.size() < wanted) {
                if (sockets.isEmpty()) {
                    sockets.addAll(cpus.stream()
                            .collect(Collectors.groupingBy(
                                    cpu -> cpu.core().socket(), TreeMap::new, Collectors.toCollection(ArrayDeque::new)))
                            .values());
                }
                Deque<Cpu> socket = sockets.removeFirst();
                own.add(socket.removeFirst());
                onSocket += own.size() == wanted ? 1 : 0;
                if (socket.isEmpty()) {
                    onSocket = 0;
                } else if (order == Distribution.Sockets.FCYCLIC
                        || (own.size() == wanted && (inTurn || onSocket == perSocket))) {
                    onSocket = 0;
                    sockets.addLast(socket);
                } else {
                    sockets.addFirst(socket);
                }
            }
            dealt.add(own);
        }
        return dealt;
    }

    /** All of the step's CPUs in the cores, sockets or NUMA nodes that these are in. */
    private IndexSet widened(List<Cpu> own, ToIntFunction<Hardware.Core> domain) {
        Set<Integer> domains =
                own.stream().map(cpu -> domain.applyAsInt(cpu.core())).collect(Collectors.toSet());
        return threadsOf(cpus.stream().filter(cpu -> domains.contains(domain.applyAsInt(cpu.core()))));
    }

    /** A mask counts the step's threads from 0, which on a whole node is how the kernel counts them. */
    private IndexSet masked(IndexSet mask) {
        int[] known = threads.stream().toArray();
        if (mask.stream().anyMatch(cpu -> cpu >= known.length)) {
            throw new InvalidInputException("--cpu-bind names CPU " + mask + ", but here the step has " + known.length
                    + ", which it counts from 0; change the list, or give the step more");
        }
        return IndexSet.of(mask.stream().map(cpu -> known[cpu]));
    }

    private static IndexSet threadsOf(Stream<Cpu> cpus) {
        return IndexSet.of(cpus.flatMapToInt(cpu -> cpu.threads().stream()));
    }
}
