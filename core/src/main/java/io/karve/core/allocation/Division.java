package io.karve.core.allocation;

import io.karve.jobspec.request.GpuNeeds;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Cuts a job into the equal units that are dealt out to its nodes, so that placing it is a matter of one number a node.
 * A unit is a task, unless the job has a total of GPUs to share out too. Then tasks and GPUs go in proportion.
 */
final class Division {
    /** What a job has on one node. */
    record Part(int tasks, int gpus) {}

    private final GpuNeeds needs;
    private final int tasks;
    private final int gpus;
    private final int units;
    private final int tasksPerNode;

    Division(Shape shape) {
        needs = shape.gpus();
        tasks = shape.tasks().orElse(0);
        int perNode = needs.perNode().count();
        gpus = perNode > 0 || needs.perTask().count() > 0
                ? 0
                : needs.tasksPerGpu() > 0
                        ? (int) needs.ofTasks(tasks)
                        : needs.total().count();
        units = needs.tasksPerGpu() > 0 && gpus > 0 ? gpus : Math.max(tasks, gpus);
        int said = shape.tasksPerNode().or(shape::tasks).orElse(1);
        tasksPerNode = perNode > 0 && needs.isTiedToTasks() ? Math.min(said, needs.tasksOf(perNode)) : said;
    }

    boolean sharesOutGpus() {
        return gpus > 0;
    }

    /** Each node has a task, and of a total of GPUs it has one. */
    int mostNodes() {
        return Math.min(tasks == 0 ? Integer.MAX_VALUE : tasks, gpus == 0 ? Integer.MAX_VALUE : gpus);
    }

    long units(int nodes) {
        return units > 0 ? units : (long) nodes * tasksPerNode;
    }

    long gpus(int nodes) {
        int perNode = needs.perNode().count();
        return gpus > 0 ? gpus : perNode > 0 ? (long) nodes * perNode : needs.ofTasks(units(nodes));
    }

    int leastPerNode() {
        return units > 0 ? 1 : tasksPerNode;
    }

    int mostPerNode() {
        return gpus > 0 ? units : tasksPerNode;
    }

    int mostTasksPerNode() {
        return tasksPerNode;
    }

    /** Rounded up, so that any units which add up to the job bring at least its tasks and its GPUs. */
    Part part(int count) {
        if (gpus == 0) {
            return new Part(count, needs.onNode(count));
        }
        if (needs.tasksPerGpu() > 0) {
            return new Part(Math.min(tasks, needs.tasksOf(count)), count);
        }
        return new Part(tasks == 0 ? tasksPerNode : shareOf(tasks, count), shareOf(gpus, count));
    }

    private int shareOf(int total, int count) {
        return (int) Math.ceilDiv((long) total * count, units);
    }

    /** The parts of the whole job, less what the rounding has added. */
    Part[] parts(int[] counts) {
        var parts = new Part[counts.length];
        Arrays.setAll(parts, i -> part(counts[i]));
        if (gpus > 0) {
            int[] allTasks = Stream.of(parts).mapToInt(Part::tasks).toArray();
            int[] tasksOn = tasks == 0 ? allTasks : Spread.evenly(tasks, allTasks);
            int[] gpusOn =
                    Spread.evenly(gpus, Stream.of(parts).mapToInt(Part::gpus).toArray());
            Arrays.setAll(parts, i -> new Part(tasksOn[i], gpusOn[i]));
        }
        return parts;
    }
}
