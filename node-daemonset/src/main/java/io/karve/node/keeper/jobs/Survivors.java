package io.karve.node.keeper.jobs;

import io.karve.core.node.Holding.Stage;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.waiting.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Kills what is left of an attempt, and knows which processes outlive that. */
final class Survivors {
    private static final Duration SLOW_DEATH = Duration.ofSeconds(5);
    private static final Duration LONGEST_LOOK = Duration.ofSeconds(1);

    private final Premises premises;
    private final Standing standing;
    private volatile @Nullable Instant killed;
    private CompletableFuture<List<Long>> look = CompletableFuture.completedFuture(List.of());

    Survivors(Premises premises, Standing standing) {
        this.premises = premises;
        this.standing = standing;
    }

    /** Returns when no process is left. */
    void kill() {
        Enclosure enclosure = premises.enclosure();
        enclosure.seal();
        if (!enclosure.isEmpty()) {
            standing.announce(Stage.STOPPING);
            var gone = new CompletableFuture<Boolean>();
            Waits.unlessWithin(SLOW_DEATH, this::explain, gone);
            killed = Instant.now();
            enclosure.clear();
            killed = null;
            gone.complete(true);
        }
    }

    /** Those that make the node unfit. One that waits for a file system does not, since jobs that use none of it can run. */
    List<Long> after(Duration patience) {
        Instant since = killed;
        return since == null || Instant.now().isBefore(since.plus(patience)) ? List.of() : stuckElsewhere();
    }

    private void explain() {
        String why = stuckElsewhere().isEmpty()
                ? "wait for a file system that does not answer. It ends when that is back"
                : "are stuck in the kernel. It ends when they go, or the node reboots";
        if (killed != null) {
            standing.announceStall(
                    Stage.STOPPING,
                    "Its last processes on " + standing.booking().node() + " have been killed, but " + why
                            + "; tell an admin.");
        }
    }

    /** The look itself hangs on a process that closes a hung file as it starts another program. */
    private synchronized List<Long> stuckElsewhere() {
        if (look.isDone()) {
            Set<Long> all = premises.enclosure().members();
            look = Waits.onOwnThread(() -> all.stream()
                    .filter(pid -> !Processes.waitsForFiles(pid))
                    .sorted()
                    .toList());
            Waits.forAny(Instant.now().plus(LONGEST_LOOK), look);
        }
        return look.getNow(List.of());
    }
}
