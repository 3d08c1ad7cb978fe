package io.karve.operator.jobs;

import io.karve.crds.StatusCondition;
import io.karve.crds.job.KarveJobStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is worth an Event: a new phase, an admission or a refusal, but not each new reason to wait. */
record StateChange(boolean warning, String reason, String message) {
    static Optional<StateChange> between(@Nullable KarveJobStatus before, KarveJobStatus after) {
        StateChange state = of(after);
        boolean same =
                before != null && before.phase() != null && of(before).reason().equals(state.reason());
        return same ? Optional.empty() : Optional.of(state);
    }

    private static StateChange of(KarveJobStatus status) {
        String phase = String.valueOf(status.phase());
        String message = Objects.requireNonNullElse(status.message(), "");
        if (has(status, "Admitted", "False")) {
            return new StateChange(true, String.valueOf(status.reason()), message);
        }
        String where = status.start() == null ? "" : " on " + status.start().nodeList();
        String headline = "job " + status.jobId() + ": " + phase + where;
        return new StateChange(
                has(status, "Failed", "True"), phase, message.isEmpty() ? headline : headline + ": " + message);
    }

    private static boolean has(KarveJobStatus status, String type, String value) {
        List<StatusCondition> conditions = Objects.requireNonNullElse(status.conditions(), List.of());
        return conditions.stream()
                .anyMatch(condition ->
                        condition.type().equals(type) && condition.status().equals(value));
    }
}
