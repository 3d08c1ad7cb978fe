package io.karve.operator.site;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's guard pod.
 *
 * @param trouble the kubelet's word for why it does not run, or empty
 */
public record Guard(String uid, String image, Stage stage, String trouble) {
    public static final String LABEL = "karve.io/guard";

    public enum Stage {
        STARTING,
        READY,
        /** It has ended or is being deleted, and protects nothing any more. */
        SPENT
    }

    static Guard of(Pod pod, boolean ended) {
        PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        boolean ready = status.getConditions().stream()
                .anyMatch(condition -> condition.getType().equals("Ready")
                        && condition.getStatus().equals("True"));
        String trouble = status.getContainerStatuses().stream()
                .map(ContainerStatus::getState)
                .flatMap(state -> Stream.ofNullable(state == null ? null : state.getWaiting()))
                .flatMap(waiting -> Stream.ofNullable(waiting.getReason()))
                .findFirst()
                .orElse("");
        return new Guard(
                pod.getMetadata().getUid(),
                pod.getSpec().getContainers().getFirst().getImage(),
                ended || pod.isMarkedForDeletion() ? Stage.SPENT : ready ? Stage.READY : Stage.STARTING,
                trouble);
    }

    Guard spent() {
        return new Guard(uid, image, Stage.SPENT, "");
    }

    public static @Nullable String whyNotReady(@Nullable Guard guard) {
        if (guard != null && guard.stage == Stage.READY) {
            return null;
        }
        return "its guard pod is not Ready"
                + (guard == null || guard.trouble.isEmpty() ? "" : " (" + guard.trouble + ")");
    }
}
