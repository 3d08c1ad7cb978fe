package io.karve.cli.main;

import io.karve.cli.kubeconfig.KubeChoice;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which command was called, and how.
 *
 * @param name empty for {@code karve} with no command
 * @param kube absent where the node's socket may be used
 */
record Invocation(String name, List<String> args, @Nullable KubeChoice kube) {
    private static final String KUBECTL = "kubectl-";
    private static final Set<String> KUBE_FLAGS = Set.of("--kubeconfig", "--context", "--namespace");

    static Invocation of(String program, List<String> words) {
        boolean byKubectl = program.startsWith(KUBECTL);
        String name = byKubectl ? program.substring(KUBECTL.length()) : program;
        var rest = new ArrayDeque<>(words);
        var chosen = new HashMap<String, String>();
        if (name.equals("karve")) {
            if ("-n".equals(rest.peekFirst())) {
                rest.removeFirst();
                rest.addFirst("--namespace");
            }
            takeKubeFlags(rest, chosen);
            name = rest.isEmpty() || rest.getFirst().startsWith("-") ? "" : rest.removeFirst();
        }
        takeKubeFlags(rest, chosen);
        var args = new ArrayList<String>();
        while (!rest.isEmpty()) {
            args.add(rest.removeFirst());
            if (!runsPrograms(name)) {
                takeKubeFlags(rest, chosen);
            }
        }
        var kube = new KubeChoice(chosen.get("--kubeconfig"), chosen.get("--context"), chosen.get("--namespace"));
        return new Invocation(name, args, byKubectl || !chosen.isEmpty() ? kube : null);
    }

    /** Such a command's later words may be another program's, and it has Slurm's exit code for a usage error. */
    static boolean runsPrograms(String name) {
        return switch (name) {
            case "sbatch", "srun", "salloc", "qsub", "bsub", "blaunch" -> true;
            default -> false;
        };
    }

    private static void takeKubeFlags(Deque<String> rest, Map<String, String> chosen) {
        while (!rest.isEmpty() && KUBE_FLAGS.contains(rest.getFirst().split("=", 2)[0])) {
            String[] flag = rest.removeFirst().split("=", 2);
            if (flag.length == 1 && rest.isEmpty()) {
                throw new InvalidInputException(flag[0] + " needs a value");
            }
            chosen.put(flag[0], flag.length == 2 ? flag[1] : rest.removeFirst());
        }
    }
}
