package io.karve.core.scale;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.SplittableRandom;

/** Jobs of which hardly two have one shape, from users of whom a few submit much. Sizes are even on a log scale. */
public final class JobMix {
    static final int CORES = 128;
    static final int GPUS = 8;
    static final int MEGABYTES = 4000 * CORES;

    private final SplittableRandom random = new SplittableRandom(1);
    private final int nodes;
    private final boolean gpus;

    /** There is one user for each two nodes, and the widest job takes a twentieth of them. */
    public JobMix(int nodes, boolean gpus) {
        this.nodes = nodes;
        this.gpus = gpus;
    }

    private int between(int least, int most) {
        return (int) (least * Math.pow((most + 1.0) / least, random.nextDouble()));
    }

    public Owner owner() {
        int user = (int) (nodes / 2.0 * Math.pow(random.nextDouble(), 2));
        return new Owner("user" + user, 1000 + user, 1000, "users");
    }

    /** As fields of a Job, for {@link Sites#request}. */
    public String fields() {
        int widest = Math.max(2, nodes / 20);
        int few = between(2, Math.min(widest, 32));
        int kind = random.nextInt(100);
        String size;
        if (kind < 50) {
            size = perNode(1, 1, between(1, CORES), 0);
        } else if (kind < 75) {
            int cards = 1 << random.nextInt(4);
            size = perNode(1, 1, cards * between(2, 16), cards);
        } else if (kind < 83) {
            size = "tasks=%d cpusPerTask=%d memoryPerCpu=%d"
                    .formatted(between(4, few * CORES / 4), 1 << random.nextInt(3), between(1000, 4000));
        } else if (kind < 88) {
            size = "nodes=%d tasks=%d memoryPerCpu=%d"
                    .formatted(few, between(few * 4, few * CORES), between(1000, 4000));
        } else if (kind < 93) {
            size = perNode(few, between(4, CORES), 1, 0);
        } else if (kind < 98) {
            int cards = 2 << random.nextInt(3);
            size = perNode(few, cards, between(2, 16), cards);
        } else {
            size = "exclusive=true nodes=" + between(1, widest);
        }
        return size + " timeLimit=" + between(10, 48 * 60);
    }

    private String perNode(int count, int tasks, int cpusPerTask, int cards) {
        int megabytes = Math.min(MEGABYTES, tasks * cpusPerTask * between(1000, 8000));
        return "nodes=%d tasksPerNode=%d cpusPerTask=%d memory=%d".formatted(count, tasks, cpusPerTask, megabytes)
                + (cards > 0 && gpus ? " gpusPerNode=" + cards : "");
    }

    /** Anything up to its limit. */
    Duration runTime(TimeLimit limit) {
        return Duration.ofMillis(random.nextLong(1000, limit.seconds() * 1000));
    }

    int anyBelow(int bound) {
        return random.nextInt(bound);
    }
}
