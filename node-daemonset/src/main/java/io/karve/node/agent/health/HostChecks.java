package io.karve.node.agent.health;

import io.karve.core.health.Ailment;
import io.karve.core.job.Attempt;
import io.karve.node.agent.keeping.Keepers;
import io.karve.protocol.agent.Checks;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All checks of the host. They last as long as the agent, so a new operator hears what the last one did. */
public final class HostChecks {
    private static final int MOST_NAMED = 5;

    private final ScriptCheck script = new ScriptCheck();
    private List<String> paths = List.of();
    private Ailment mounts = Ailment.NONE;
    private Ailment processes = Ailment.NONE;
    private @Nullable Instant resumed;

    /** Empty while nothing is amiss but the script has yet to give its first verdict. {@code changed} hears of a new one. */
    public synchronized Optional<ToOperator.Health> look(Checks checks, Keepers keeper, Runnable changed) {
        use(checks);
        Instant now = Instant.now();
        script.startIfDue(keeper, now, changed);
        mounts = mounts.after(missingMounts(keeper), now);
        processes = processes.after(survivors(keeper, checks.unkillable()), now);
        String problem = mounts.reason() != null ? mounts.reason() : processes.reason();
        return problem == null && !script.isKnown()
                ? Optional.empty()
                : Optional.of(new ToOperator.Health(problem, script.failure()));
    }

    private void use(Checks checks) {
        script.use(checks.script());
        if (!checks.mounts().equals(paths)) {
            paths = checks.mounts();
            mounts = Ailment.NONE;
        }
        if (checks.resumed() != null && !checks.resumed().equals(resumed)) {
            resumed = checks.resumed();
            script.pardon();
            mounts = mounts.pardoned();
            processes = processes.pardoned();
        }
    }

    private @Nullable String missingMounts(Keepers keeper) {
        if (paths.isEmpty()) {
            return null;
        }
        try {
            List<String> missing =
                    keeper.call(new HostCall.MissingMounts(paths)).paths();
            return missing.isEmpty() ? null : "not mounted: " + String.join(", ", missing);
        } catch (CallException e) {
            return "the mounts cannot be checked: " + e.getMessage();
        }
    }

    private static @Nullable String survivors(Keepers keeper, Duration after) {
        return keeper.stopping().stream()
                .sorted(Comparator.comparing(Attempt::job))
                .flatMap(attempt -> survivorsOf(attempt, keeper, after).stream())
                .findFirst()
                .orElse(null);
    }

    private static Optional<String> survivorsOf(Attempt attempt, Keepers keeper, Duration after) {
        try {
            return Optional.of(keeper.call(new HostCall.FindSurvivors(attempt, after))
                            .pids())
                    .filter(pids -> !pids.isEmpty())
                    .map(pids -> "job " + attempt.job() + " has processes that will not die: "
                            + pids.stream()
                                    .limit(MOST_NAMED)
                                    .map(String::valueOf)
                                    .collect(Collectors.joining(" ")));
        } catch (CallException _) {
            // It has just ended.
            return Optional.empty();
        }
    }
}
