package io.karve.operator.store;

import io.karve.crds.StatusCondition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds conditions that keep their time while they keep their truth, so an unchanged status compares equal. */
public record Conditions(@Nullable List<StatusCondition> before) {
    public StatusCondition of(String type, boolean holds, String reason, String message) {
        String status = holds ? "True" : "False";
        Instant since = Objects.requireNonNullElse(before, List.<StatusCondition>of()).stream()
                .filter(old -> old.type().equals(type) && old.status().equals(status))
                .map(StatusCondition::lastTransitionTime)
                .findFirst()
                .orElseGet(() -> Instant.now().truncatedTo(ChronoUnit.SECONDS));
        return new StatusCondition(type, status, reason, message, since);
    }

    /** For a resource that is either in use or waits for an edit, which kstatus reads from Stalled. */
    public List<StatusCondition> ready(@Nullable String problem) {
        return problem == null
                ? List.of(of("Ready", true, "InUse", ""))
                : List.of(of("Ready", false, "Invalid", problem), of("Stalled", true, "Invalid", problem));
    }
}
