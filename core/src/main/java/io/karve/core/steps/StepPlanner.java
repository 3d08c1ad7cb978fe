package io.karve.core.steps;

import io.karve.core.allocation.Count;
import io.karve.core.allocation.Spread;
import io.karve.core.hardware.Allocation;
import io.karve.core.job.Sharing;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Follows srun's rules. What the step says must be met, or it is refused. What it leaves unsaid comes from the job, and
 * the job's counts of nodes and tasks give way where they conflict.
 */
public final class StepPlanner {
    private final List<Vacancy> all;
    private final JobRequest job;
    private final JobRequest step;
    private final int relative;
    private final Needs needs;
    private final Distribution distribution;

    private StepPlanner(List<Vacancy> all, JobRequest job, JobRequest step, Sharing sharing) {
        this.all = all;
        this.job = job;
        this.step = step;
        relative = sharing.relative();
        needs = new Needs(job, step, sharing);
        distribution = step.over(job).distribution();
    }

    /** In a job where no other step runs. Throws an {@link InvalidInputException} for a step that it cannot hold. */
    public static StepLayout plan(Allocation allocation, JobRequest job, JobRequest step, Sharing sharing) {
        return new StepPlanner(allocation.shares().stream().map(Vacancy::whole).toList(), job, step, sharing).plan();
    }

    /** Fits as many tasks as the step would have alone into what is free, on its own nodes if those have room. */
    static Optional<StepLayout> refit(
            List<Vacancy> free, JobRequest job, JobRequest step, Sharing sharing, StepLayout idle) {
        Map<String, IndexSet> ranks =
                idle.places().stream().collect(Collectors.toMap(StepLayout.Place::node, StepLayout.Place::ranks));
        JobRequest pinned = step.tasks().isPresent()
                ? step
                : step.with(Field.TASKS, Integer.toString(idle.tasks()))
                        .with(Field.NODES, Integer.toString(ranks.size()));
        var planner = new StepPlanner(free, job, pinned, sharing);
        try {
            return Optional.of(new StepLayout(
                    idle.request(),
                    planner.take(ranks).orElseGet(() -> planner.plan().places())));
        } catch (InvalidInputException notNow) {
            return Optional.empty();
        }
    }

    private StepLayout plan() {
        Map<String, IndexSet> ranks = distribution.nodes() == Distribution.Nodes.ARBITRARY ? listed() : dealt();
        JobRequest request = needs.request();
        for (Field<?> field : List.of(
                Field.CPUS_PER_TASK, Field.DISTRIBUTION, Field.HINT, Field.TASKS_PER_SOCKET, Field.OVERCOMMIT)) {
            boolean displaced = field == Field.CPUS_PER_TASK && step.gpus().cpusPerGpu() > 0;
            if (step.get(field).isEmpty() && job.get(field).isPresent() && !displaced) {
                request = request.with(field, job.get(field).orElseThrow().toString());
            }
        }
        return new StepLayout(request, take(ranks).orElseThrow(() -> tooLarge(all)));
    }

    private Optional<List<StepLayout.Place>> take(Map<String, IndexSet> ranks) {
        List<Vacancy> nodes =
                all.stream().filter(node -> ranks.containsKey(node.node())).toList();
        if (!hasGpus(nodes)) {
            return Optional.empty();
        }
        int[] ofTotal = Spread.evenly(
                needs.totalGpus(),
                nodes.stream().mapToInt(node -> node.gpus().size()).toArray());
        var places = new ArrayList<StepLayout.Place>();
        for (Vacancy node : nodes) {
            IndexSet own = Objects.requireNonNull(ranks.get(node.node()));
            int gpus = needs.totalGpus() > 0 ? ofTotal[places.size()] : needs.gpus(own.size());
            if (own.size() > needs.room(node) || !needs.fits(node, own.size(), gpus)) {
                return Optional.empty();
            }
            places.add(needs.take(node, own, gpus));
        }
        return Optional.of(List.copyOf(places));
    }

    private boolean hasGpus(List<Vacancy> nodes) {
        return needs.totalGpus() == 0
                || nodes.stream().mapToInt(node -> node.gpus().size()).sum() >= needs.totalGpus();
    }

    private Map<String, IndexSet> listed() {
        List<String> hosts = step.over(job).nodeList().names();
        if (hosts.isEmpty()) {
            throw new InvalidInputException(
                    "--distribution=arbitrary needs a node for each task, in --nodelist or the file SLURM_HOSTFILE");
        }
        List<Vacancy> allowed = allowedNodes();
        int tasks = step.tasks().orElse(hosts.size());
        if (tasks > room(allowed)) {
            throw tooLarge(allowed);
        }
        var ranks = new HashMap<String, IndexSet>();
        Ranks.listed(hosts, tasks).forEach((node, own) -> ranks.put(node, IndexSet.of(own)));
        return ranks;
    }

    private Map<String, IndexSet> dealt() {
        List<Vacancy> nodes = chooseNodes();
        List<IndexSet> dealt = Ranks.deal(distribution, countTasks(nodes));
        return IntStream.range(0, nodes.size())
                .boxed()
                .collect(Collectors.toMap(i -> nodes.get(i).node(), dealt::get));
    }

    private List<Vacancy> chooseNodes() {
        Set<String> named = Set.copyOf(step.nodeList().names());
        Comparator<Vacancy> namedFirst = Comparator.comparing(node -> !named.contains(node.node()));
        List<Vacancy> usable = allowedNodes().stream()
                .filter(node -> needs.room(node) > 0 || named.contains(node.node()))
                .sorted(namedFirst)
                .toList();
        int count = countNodes(usable, named.size());
        List<Vacancy> chosen = usable.subList(0, count);
        if (!canHold(chosen)) {
            chosen = usable.stream()
                    .sorted(namedFirst
                            .thenComparingInt(
                                    node -> needs.totalGpus() > 0 ? -node.gpus().size() : 0)
                            .thenComparingInt(node -> -node.slots().size()))
                    .limit(count)
                    .toList();
        }
        Set<Vacancy> picked = Set.copyOf(chosen);
        List<Vacancy> inOrder = all.stream().filter(picked::contains).toList();
        if (!canHold(inOrder)) {
            throw tooLarge(inOrder);
        }
        return inOrder;
    }

    private List<Vacancy> allowedNodes() {
        Set<String> held = Set.copyOf(names(all).names());
        Set<String> excluded = Set.copyOf(step.exclude().names());
        if (relative != 0
                && (relative < 0 || !excluded.isEmpty() || !step.nodeList().isEmpty())) {
            throw new InvalidInputException("--relative cannot go with --nodelist or --exclude; keep one");
        }
        for (String node : step.nodeList().names()) {
            if (!held.contains(node)) {
                throw new InvalidInputException("--nodelist names " + node + ", but the job has only " + names(all));
            }
            if (excluded.contains(node)) {
                throw new InvalidInputException(node + " is in both --nodelist and --exclude; take it out of one");
            }
        }
        List<Vacancy> allowed = all.stream()
                .skip(relative)
                .filter(node -> !excluded.contains(node.node()))
                .toList();
        int least = leastNodes();
        if (allowed.size() < least) {
            throw new InvalidInputException("the step needs " + Count.of(least, "node") + ", but the job has "
                    + allowed.size() + (excluded.isEmpty() ? "" : " outside --exclude")
                    + (relative == 0 ? "" : " from --relative=" + relative + " on") + "; it holds " + names(all));
        }
        if (allowed.stream().filter(node -> needs.room(node) > 0).count() < least) {
            throw tooLarge(allowed);
        }
        return allowed;
    }

    /** As in Slurm, a step with fewer tasks than nodes gets fewer nodes. */
    private int leastNodes() {
        return Math.min(step.nodes().map(NodeRange::min).orElse(1), step.tasks().orElse(Integer.MAX_VALUE));
    }

    /** As in Slurm, a step spreads over all the nodes that it may use, named or not, unless it is packed. */
    private int countNodes(List<Vacancy> usable, int named) {
        int most = Math.min(usable.size(), step.nodes().map(NodeRange::max).orElse(usable.size()));
        most = needs.totalGpus() > 0 ? Math.min(most, needs.totalGpus()) : most;
        int tasks = step.tasks().orElse(Integer.MAX_VALUE);
        int filled = step.tasks().isEmpty()
                ? most
                : Math.ceilDiv(tasks, step.tasksPerNode().orElse(1));
        if (distribution.pack()) {
            filled = 0;
            for (int left = tasks; left > 0 && filled < most; filled++) {
                left -= needs.room(usable.get(filled));
            }
        }
        return Math.min(Math.min(most, tasks), Math.max(filled, Math.max(named, leastNodes())));
    }

    private boolean canHold(List<Vacancy> nodes) {
        int each = step.tasks().isPresent() ? 1 : step.tasksPerNode().orElse(1);
        return nodes.stream().allMatch(node -> needs.room(node) >= each)
                && room(nodes) >= step.tasks().orElse(0)
                && hasGpus(nodes);
    }

    private int[] countTasks(List<Vacancy> nodes) {
        if (step.tasks().isPresent()) {
            return spread(step.tasks().get(), nodes);
        }
        if (step.tasksPerNode().isPresent()) {
            return rooms(nodes);
        }
        if (job.tasksPerNode().isEmpty()
                && job.tasks().filter(tasks -> tasks <= room(nodes)).isPresent()) {
            return spread(job.tasks().orElseThrow(), nodes);
        }
        if (job.tasks().isPresent() || job.tasksPerNode().isPresent()) {
            return asInJob(nodes);
        }
        return nodes.stream()
                .mapToInt(node -> step.cpusPerTask().isPresent() ? needs.room(node) : 1)
                .toArray();
    }

    /** The job's own counts where they add up, as SLURM_TASKS_PER_NODE promised; else as evenly as there is room. */
    private int[] spread(int tasks, List<Vacancy> nodes) {
        if (distribution.pack() || distribution.nodes() == Distribution.Nodes.PLANE) {
            return Ranks.inTurns(tasks, distribution.pack() ? tasks : distribution.plane(), rooms(nodes));
        }
        int[] counts = asInJob(nodes);
        if (IntStream.of(counts).sum() == tasks && IntStream.of(counts).allMatch(count -> count > 0)) {
            return counts;
        }
        return Spread.evenly(tasks, rooms(nodes));
    }

    private int[] asInJob(List<Vacancy> nodes) {
        return nodes.stream()
                .mapToInt(node -> Math.min(node.share().tasks(), needs.room(node)))
                .toArray();
    }

    private int[] rooms(List<Vacancy> nodes) {
        return nodes.stream().mapToInt(needs::room).toArray();
    }

    private int room(List<Vacancy> nodes) {
        return IntStream.of(rooms(nodes)).sum();
    }

    private InvalidInputException tooLarge(List<Vacancy> nodes) {
        String tasks = step.tasks()
                .map(total -> Count.of(total, "task")
                        + step.tasksPerNode()
                                .map(most -> ", at most " + most + " a node,")
                                .orElse(""))
                .orElse(Count.of(step.tasksPerNode().orElse(1), "task") + " a node");
        boolean inherited = step.cpusPerTask().isEmpty() && needs.cpusPerTask() > 1;
        String more = needs.beyondCpus(nodes.getFirst().share());
        return new InvalidInputException("the step asks for " + tasks + " of " + Count.of(needs.cpusPerTask(), "CPU")
                + (inherited ? " (the job's --cpus-per-task)" : "") + ", but on " + names(nodes)
                + " the job's CPUs are "
                + Numbers.counts(nodes.stream().map(node -> node.share().cpus()).toList())
                + (more.isEmpty() ? "" : "; it also asks for " + more)
                + "; change srun's -N, -n, --ntasks-per-node or -c, or give the job more");
    }

    private static HostList names(List<Vacancy> nodes) {
        return new HostList(nodes.stream().map(Vacancy::node).toList());
    }
}
