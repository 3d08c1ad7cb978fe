package io.karve.chaos;

import io.karve.chaos.check.Submission.Stop;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * A job to submit.
 *
 * @param tasks of an array, else 0
 * @param options further ones for sbatch
 * @param deed the arguments of e2e/scripts/chaos-job
 * @param waits whether it depends on the job that its submitter made before
 * @param applied whether it comes by kubectl
 */
record Order(int tasks, int nodes, String options, String deed, boolean waits, boolean applied, Stop stop) {

    /** So many jobs in all, where each task of an array counts as one. */
    static List<Order> mix(int jobs, Random random) {
        var orders = new ArrayList<Order>();
        for (int left = jobs; left > 0; left -= Math.max(1, orders.getLast().tasks())) {
            orders.add(draw(random, left));
        }
        return orders;
    }

    private static Order draw(Random random, int most) {
        boolean applied = random.nextInt(100) < 3;
        int tasks = random.nextInt(100) < (applied ? 20 : 2) ? Math.min(most, 2 + random.nextInt(12)) : 0;
        int nodes = random.nextInt(100) < 4 ? 2 + random.nextInt(2) : 1;
        String options = (random.nextInt(100) < 10 ? " --gpus-per-node=1" : "")
                + (random.nextInt(100) < 3 ? " --cpus-per-task=2" : "")
                + (random.nextInt(100) < 20 ? " --requeue" : "");
        boolean waits = !applied && tasks == 0 && random.nextInt(100) < 5;
        int fate = random.nextInt(1000);
        if (fate < 3 && nodes == 1 && tasks == 0) {
            return new Order(0, 1, options + " --time=1s", "3600 exit 0", waits, applied, Stop.TIME_LIMIT);
        }
        Stop stop = applied ? (fate < 300 ? Stop.DELETION : Stop.NOTHING) : (fate < 30 ? Stop.SCANCEL : Stop.NOTHING);
        String deed = seconds(random) + " " + (nodes > 1 ? "gang" : deed(random));
        return new Order(tasks, nodes, options, deed, waits, applied, stop);
    }

    /** Most are over at once, so that faults fall on starts and ends. The long ones hold cores across the faults. */
    private static String seconds(Random random) {
        int draw = random.nextInt(100);
        return draw < 75 ? "0" : String.format(Locale.ROOT, "%.2f", random.nextDouble(0.01, draw < 98 ? 0.3 : 6));
    }

    private static String deed(Random random) {
        int draw = random.nextInt(100);
        if (draw < 15) {
            return "exit " + (1 + random.nextInt(255));
        }
        return switch (draw) {
            case 15, 16 -> "signal 9";
            case 17, 18 -> "signal 10";
            case 19, 20, 21 -> "litter";
            case 22, 23 -> "cancel";
            case 24, 25 -> "requeue";
            default -> "exit 0";
        };
    }

    String directives(String name) {
        return "--job-name=%s --nodes=%d --output=output --open-mode=append%s%s"
                .formatted(name, nodes, tasks == 0 ? "" : " --array=0-" + (tasks - 1), options);
    }
}
