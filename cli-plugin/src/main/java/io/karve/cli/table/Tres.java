package io.karve.cli.table;

import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import io.karve.protocol.gateway.ClusterView;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Slurm's lists of trackable resources. */
public final class Tres {
    private Tres() {}

    /** As ",gres/gpu=2,gres/scratch=100G", or empty. */
    public static String gres(int gpus, Map<String, Long> others) {
        var text = new StringBuilder(gpus == 0 ? "" : ",gres/gpu=" + gpus);
        others.forEach(
                (name, count) -> text.append(",gres/").append(name).append('=').append(Resources.text(count)));
        return text.toString();
    }

    public static String of(long cpus, Memory memory) {
        return "cpu=" + cpus + ",mem=" + MemoryUnit.FITTING.text(memory);
    }

    public static String gres(List<ClusterView.Amount> amounts) {
        var others = new TreeMap<String, Long>();
        amounts.forEach(
                amount -> amount.resources().counts().forEach((name, count) -> others.merge(name, count, Long::sum)));
        return gres(amounts.stream().mapToInt(amount -> amount.gpus().size()).sum(), others);
    }
}
