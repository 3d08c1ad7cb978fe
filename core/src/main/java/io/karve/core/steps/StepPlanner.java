package io.karve.core.steps;

import io.karve.core.allocation.Count;
import io.karve.core.allocation.Spread;
import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Follows srun's rules. What the step says must be met, or it is refused. What it leaves unsaid comes from the job, and
 * the job's counts of nodes and tasks give way where they conflict.
 */
public final class StepPlanner {
    private final Allocation allocation;
    private final JobRequest job;
    private final JobRequest step;
    private final int cpusPerTask;

    private StepPlanner(Allocation allocation, JobRequest job, JobRequest step) {
        this.allocation = allocation;
        this.job = job;
        this.step = step;
        cpusPerTask = step.cpusPerTask().or(job::cpusPerTask).orElse(1);
    }

    /** Throws an {@link InvalidInputException} for a step that the job cannot hold. */
    public static StepLayout plan(Allocation allocation, JobRequest job, JobRequest step) {
        var planner = new StepPlanner(allocation, job, step);
        List<Share> nodes = planner.chooseNodes();
        return planner.layout(nodes, planner.countTasks(nodes));
    }

    private List<Share> chooseNodes() {
        Set<String> named = Set.copyOf(step.nodeList().names());
        Comparator<Share> namedFirst = Comparator.comparing(share -> !named.contains(share.node()));
        List<Share> usable = allowedNodes().stream()
                .filter(share -> room(share) > 0 || named.contains(share.node()))
                .sorted(namedFirst)
                .toList();
        int count = countNodes(usable.size(), named.size());
        List<Share> chosen = usable.subList(0, count);
        if (!canHold(chosen)) {
            chosen = usable.stream()
                    .sorted(namedFirst.thenComparingInt(share -> -share.cpus()))
                    .limit(count)
                    .toList();
        }
        Set<Share> picked = Set.copyOf(chosen);
        List<Share> inOrder =
                allocation.shares().stream().filter(picked::contains).toList();
        if (!canHold(inOrder)) {
            throw tooLarge(inOrder);
        }
        return inOrder;
    }

    private List<Share> allowedNodes() {
        Set<String> held = Set.copyOf(allocation.nodes());
        Set<String> excluded = Set.copyOf(step.exclude().names());
        for (String node : step.nodeList().names()) {
            if (!held.contains(node)) {
                throw new InvalidInputException(
                        "--nodelist names " + node + ", but the job has only " + names(allocation.shares()));
            }
            if (excluded.contains(node)) {
                throw new InvalidInputException(node + " is in both --nodelist and --exclude; take it out of one");
            }
        }
        List<Share> allowed = allocation.shares().stream()
                .filter(share -> !excluded.contains(share.node()))
                .toList();
        int least = leastNodes();
        if (allowed.size() < least) {
            throw new InvalidInputException("the step needs " + Count.of(least, "node") + ", but the job has "
                    + allowed.size() + (excluded.isEmpty() ? "" : " outside --exclude") + "; it holds "
                    + names(allocation.shares()));
        }
        if (allowed.stream().filter(share -> room(share) > 0).count() < least) {
            throw tooLarge(allowed);
        }
        return allowed;
    }

    /** As in Slurm, a step with fewer tasks than nodes gets fewer nodes. */
    private int leastNodes() {
        return Math.min(step.nodes().map(NodeRange::min).orElse(1), step.tasks().orElse(Integer.MAX_VALUE));
    }

    /** As in Slurm, a step spreads over all the nodes that it may use, named or not. */
    private int countNodes(int usable, int named) {
        int most = Math.min(usable, step.nodes().map(NodeRange::max).orElse(usable));
        int tasks = step.tasks().orElse(Integer.MAX_VALUE);
        int filled = step.tasks().isEmpty()
                ? most
                : Math.ceilDiv(tasks, step.tasksPerNode().orElse(1));
        return Math.min(Math.min(most, tasks), Math.max(filled, Math.max(named, leastNodes())));
    }

    private boolean canHold(List<Share> nodes) {
        int each = step.tasks().isPresent() ? 1 : step.tasksPerNode().orElse(1);
        return nodes.stream().allMatch(share -> room(share) >= each)
                && room(nodes) >= step.tasks().orElse(0);
    }

    private int[] countTasks(List<Share> nodes) {
        if (step.tasks().isPresent()) {
            return spread(step.tasks().get(), nodes);
        }
        if (step.tasksPerNode().isPresent()) {
            return nodes.stream().mapToInt(this::room).toArray();
        }
        if (job.tasksPerNode().isEmpty()
                && job.tasks().filter(tasks -> tasks <= room(nodes)).isPresent()) {
            return spread(job.tasks().orElseThrow(), nodes);
        }
        if (job.tasks().isPresent() || job.tasksPerNode().isPresent()) {
            return nodes.stream()
                    .mapToInt(share -> Math.min(share.tasks(), room(share)))
                    .toArray();
        }
        return nodes.stream()
                .mapToInt(share -> step.cpusPerTask().isPresent() ? room(share) : 1)
                .toArray();
    }

    /** The job's own counts where they add up, as SLURM_TASKS_PER_NODE promised; else as evenly as there is room. */
    private int[] spread(int tasks, List<Share> nodes) {
        int[] counts = nodes.stream()
                .mapToInt(share -> Math.min(share.tasks(), room(share)))
                .toArray();
        if (IntStream.of(counts).sum() == tasks && IntStream.of(counts).allMatch(count -> count > 0)) {
            return counts;
        }
        return Spread.evenly(tasks, nodes.stream().mapToInt(this::room).toArray());
    }

    private StepLayout layout(List<Share> nodes, int[] counts) {
        var places = new ArrayList<StepLayout.Place>();
        int rank = 0;
        for (int i = 0; i < counts.length; i++) {
            Share share = nodes.get(i);
            int cpus = step.cpusPerTask().isPresent() ? counts[i] * cpusPerTask : share.cpus();
            places.add(new StepLayout.Place(share.node(), IndexSet.of(IntStream.range(rank, rank + counts[i])), cpus));
            rank += counts[i];
        }
        JobRequest request =
                job.cpusPerTask().isPresent() ? step.with(Field.CPUS_PER_TASK, Integer.toString(cpusPerTask)) : step;
        return new StepLayout(request, List.copyOf(places));
    }

    /** The most tasks that the step may put on a node. */
    private int room(Share share) {
        return Math.min(share.cpus() / cpusPerTask, step.tasksPerNode().orElse(Integer.MAX_VALUE));
    }

    private int room(List<Share> nodes) {
        return nodes.stream().mapToInt(this::room).sum();
    }

    private InvalidInputException tooLarge(List<Share> nodes) {
        String tasks = step.tasks()
                .map(total -> Count.of(total, "task")
                        + step.tasksPerNode()
                                .map(most -> ", at most " + most + " a node,")
                                .orElse(""))
                .orElse(Count.of(step.tasksPerNode().orElse(1), "task") + " a node");
        boolean inherited = step.cpusPerTask().isEmpty() && cpusPerTask > 1;
        return new InvalidInputException("the step asks for " + tasks + " of " + Count.of(cpusPerTask, "CPU")
                + (inherited ? " (the job's --cpus-per-task)" : "") + ", but on " + names(nodes)
                + " the job's CPUs are "
                + Numbers.counts(nodes.stream().map(Share::cpus).toList())
                + "; change srun's -N, -n, --ntasks-per-node or -c, or give the job more");
    }

    private static HostList names(List<Share> nodes) {
        return new HostList(nodes.stream().map(Share::node).toList());
    }
}
