package io.karve.core.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.allocation.Room;
import io.karve.core.hardware.Hardware;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Sites;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The slow, obvious plan: a list of who uses what and when, tried second by second and with every set of nodes. */
final class ReferencePlan {
    /** A job with all its numbers spelled out. Memory and GPUs are for each node, and the time includes the grace. */
    record Wish(
            int minNodes,
            int maxNodes,
            int tasks,
            int cpusPerTask,
            long megabytes,
            int gpus,
            int gpusPerTask,
            int scratch,
            boolean exclusive,
            String excluded,
            long seconds) {
        JobRequest request() {
            return Sites.request(
                    "nodes=%d-%d tasks=%d cpusPerTask=%d memory=%d gpusPerNode=%d gpusPerTask=%d gres=scratch:%d exclusive=%s exclude=%s timeLimit=%ds"
                            .formatted(
                                    minNodes,
                                    maxNodes,
                                    tasks,
                                    cpusPerTask,
                                    megabytes,
                                    gpus,
                                    gpusPerTask,
                                    scratch,
                                    exclusive,
                                    excluded,
                                    seconds - 1));
        }
    }

    private record Use(String node, long from, long until, Room room) {}

    private final List<NodeConfig> nodes;
    private final List<Use> uses = new ArrayList<>();

    ReferencePlan(List<NodeConfig> nodes) {
        this.nodes = nodes;
    }

    /** Fails if the room is not free. */
    void use(String node, long from, long until, Room room) {
        NodeConfig config = nodes.stream()
                .filter(other -> other.name().equals(node))
                .findFirst()
                .orElseThrow();
        assertThat(free(config, from, until).covers(room))
                .as("%s has %s from %d", node, room, from)
                .isTrue();
        uses.add(new Use(node, from, until, room));
    }

    /** The first second at which the job fits, or -1. */
    long earliest(Wish wish) {
        return earliest(List.of(wish));
    }

    /** The same for the parts of a heterogeneous job, which has the first one's time. */
    long earliest(List<Wish> parts) {
        long last = uses.stream().mapToLong(Use::until).max().orElse(0);
        return LongStream.rangeClosed(0, last)
                .filter(start -> fits(parts, start, parts.getFirst().seconds(), 0))
                .findFirst()
                .orElse(-1);
    }

    /** With none of the nodes whose bits are taken. */
    private boolean fits(List<Wish> parts, long start, long seconds, int taken) {
        if (parts.isEmpty()) {
            return true;
        }
        Wish wish = parts.getFirst();
        List<Integer> capacities = nodes.stream()
                .map(node -> capacity(wish, node, free(node, start, start + seconds)))
                .toList();
        for (int set = 1; set < 1 << nodes.size(); set++) {
            List<Integer> chosen = BitSet.valueOf(new long[] {set}).stream()
                    .mapToObj(capacities::get)
                    .toList();
            if ((set & taken) == 0
                    && chosen.size() >= wish.minNodes()
                    && chosen.size() <= Math.min(wish.maxNodes(), wish.tasks())
                    && !chosen.contains(0)
                    && chosen.stream().mapToInt(Integer::intValue).sum() >= wish.tasks()
                    && fits(parts.subList(1, parts.size()), start, seconds, taken | set)) {
                return true;
            }
        }
        return false;
    }

    private static int capacity(Wish wish, NodeConfig node, Room free) {
        boolean usable = !node.name().equals(wish.excluded())
                && free.megabytes() >= wish.megabytes()
                && Long.bitCount(free.gpus()) >= wish.gpus()
                && free.resources().of("scratch") >= wish.scratch()
                && (!wish.exclusive() || free.cores() == node.hardware().cores().size());
        int byGpus = wish.gpusPerTask() == 0 ? Integer.MAX_VALUE : Long.bitCount(free.gpus()) / wish.gpusPerTask();
        return usable ? Math.min(byGpus, free.cores() / wish.cpusPerTask()) : 0;
    }

    private Room free(NodeConfig node, long from, long until) {
        Hardware hardware = node.hardware();
        var all = new Room(
                hardware.cores().size(),
                hardware.memory().megabytes(),
                (1L << hardware.gpus().size()) - 1,
                new Resources(Map.of("scratch", node.countables().getFirst().count())));
        Room least = all;
        for (long second = from; second < until; second++) {
            Room free = all;
            for (Use use : uses) {
                if (use.node().equals(node.name()) && use.from() <= second && second < use.until()) {
                    free = free.minus(use.room());
                }
            }
            least = least.meet(free);
        }
        return least;
    }
}
