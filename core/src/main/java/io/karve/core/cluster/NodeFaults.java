package io.karve.core.cluster;

import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.jobspec.value.HostList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that an array's tasks have drained since one of them last began. A prolog can fail for something in the job,
 * and a task keeps no count of its own placements. A new machine starts afresh, which costs as many nodes again.
 */
final class NodeFaults {
    enum Advice {
        GO_ON,
        /** A task that is still being placed may yet show that the nodes were at fault. */
        WAIT,
        HOLD
    }

    private final List<String> nodes = new ArrayList<>();
    private String lastFault = "";
    private @Nullable String cause;

    /** Takes in a run of a task that every node is clear of. */
    void note(Run run) {
        if (!run.neverBegan()) {
            nodes.clear();
            return;
        }
        run.nodeFault().filter(part -> !nodes.contains(part.share.node())).ifPresent(part -> {
            nodes.add(part.share.node());
            lastFault = Objects.requireNonNull(part.end).message();
        });
    }

    boolean areMany() {
        return nodes.size() >= Verdict.MOST_PLACEMENTS;
    }

    Advice review(Collection<JobEntry> tasks) {
        if (!areMany()) {
            return Advice.GO_ON;
        }
        List<Run> runs =
                tasks.stream().map(task -> task.run).filter(Objects::nonNull).toList();
        if (runs.stream().anyMatch(run -> !run.isClear() && run.first().isPastHeld())) {
            nodes.clear();
            return Advice.GO_ON;
        }
        if (!runs.isEmpty()) {
            return Advice.WAIT;
        }
        cause = "Its tasks failed to start on " + HostList.sorted(nodes) + ": " + lastFault + ".";
        nodes.clear();
        return Advice.HOLD;
    }

    void released() {
        cause = null;
    }

    Why explain(Why waiting) {
        return cause == null || waiting.reason() != Reason.JOB_HELD_USER
                ? waiting
                : new Why(waiting.reason(), cause + " " + waiting.message());
    }
}
