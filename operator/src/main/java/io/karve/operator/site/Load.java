package io.karve.operator.site;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** CPU and memory as Kubernetes counts them: a CPU is a hardware thread. */
public record Load(long milliCpus, long bytes) {
    static final Load NONE = new Load(0, 0);

    static Load of(Map<String, Quantity> amounts) {
        return new Load(amount(amounts.get("cpu"), 1000), amount(amounts.get("memory"), 1));
    }

    /** What the kubelet sets aside for a pod. Sidecars run beside its containers, and other init containers before them. */
    static Load of(PodSpec pod) {
        Load sidecars = NONE;
        Load starting = of(pod.getResources());
        for (Container init : pod.getInitContainers()) {
            Load now = sidecars.plus(of(init.getResources()));
            starting = starting.atLeast(now);
            if ("Always".equals(init.getRestartPolicy())) {
                sidecars = now;
            }
        }
        Load running = pod.getContainers().stream()
                .map(container -> of(container.getResources()))
                .reduce(sidecars, Load::plus);
        return running.atLeast(starting).plus(of(pod.getOverhead()));
    }

    private static Load of(@Nullable ResourceRequirements resources) {
        return resources == null ? NONE : of(resources.getRequests());
    }

    /** Capped, since anyone who may create a pod can ask for an absurd amount, and sums must not overflow. */
    private static long amount(@Nullable Quantity quantity, int scale) {
        return quantity == null
                ? 0
                : Math.round(Math.min(quantity.getNumericalAmount().doubleValue() * scale, 1e15));
    }

    Load plus(Load other) {
        return new Load(milliCpus + other.milliCpus, bytes + other.bytes);
    }

    Load minus(Load other) {
        return new Load(milliCpus - other.milliCpus, bytes - other.bytes).atLeast(NONE);
    }

    Load atLeast(Load other) {
        return new Load(Math.max(milliCpus, other.milliCpus), Math.max(bytes, other.bytes));
    }
}
