package io.karve.e2e.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import java.util.LinkedHashMap;
import java.util.Map;

/** How long a user's everyday commands take, in milliseconds. */
record Service(Map<String, Double> millis) {
    private static final Map<String, String> COMMANDS = Map.of(
            "squeue", "squeue --me",
            "sbatch --wait", "sbatch --wait -o /dev/null --wrap true",
            "srun of 10 MB", "[ $(srun head -c 10M /dev/zero | wc -c) = 10485760 ]");

    static Service of(Shell user) {
        var millis = new LinkedHashMap<String, Double>();
        COMMANDS.keySet().stream().sorted().forEach(name -> millis.put(name, median(user, COMMANDS.get(name), 3)));
        return new Service(millis);
    }

    static double median(Shell user, String command, int runs) {
        String script = """
                for _ in $(seq %d); do
                  began=${EPOCHREALTIME/./}; %s >/dev/null; echo $((${EPOCHREALTIME/./} - began))
                done""".formatted(runs, command);
        long[] micros =
                user.out(script).lines().mapToLong(Long::parseLong).sorted().toArray();
        return micros[runs / 2] / 1e3;
    }

    /** The bound is wide, since a lab's nodes, control plane and nuisance all share the machine's few CPUs. */
    void assertLike(Service quiet, String nuisance) {
        millis.forEach((name, time) -> System.out.printf(
                "%s: %s takes %.0f ms, and %.0f ms without%n", nuisance, name, time, quiet.millis.get(name)));
        millis.forEach((name, time) -> assertThat(time).as(name).isLessThan(10 * quiet.millis.get(name) + 3000));
    }
}
