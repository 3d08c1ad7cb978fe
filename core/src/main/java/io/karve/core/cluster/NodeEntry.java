package io.karve.core.cluster;

import io.karve.core.allocation.Host;
import io.karve.core.allocation.Room;
import io.karve.core.job.Attempt;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.Holding;
import io.karve.core.site.Outage;
import io.karve.jobspec.value.Memory;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cluster knows of one node, beside what its {@link Host} has given out. */
final class NodeEntry {
    final Host host;

    /** As last reported, on this stream or an earlier one. */
    final Map<Attempt, Holding> holdings = new LinkedHashMap<>();

    @Nullable
    String bootId;

    @Nullable
    Instant silentSince;

    /** Silent, and not merely yet to find a restarted operator. */
    boolean unreachable;

    boolean owedAllOrders;
    /** Since when it has been open with no job. */
    @Nullable
    Instant idleSince;

    boolean healthKnown;
    boolean completing;
    boolean removed;

    @Nullable
    Outage illness;

    /** The latest, that which the store may have, and that which it is known to have. */
    Upkeep upkeep;

    Upkeep sent;
    Upkeep stored;

    NodeEntry(Host host, Upkeep stored, Instant now) {
        this.host = host;
        upkeep = stored;
        sent = stored;
        this.stored = stored;
        silentSince = now;
    }

    String name() {
        return host.name();
    }

    boolean isConnected() {
        return silentSince == null;
    }

    /** It takes a job only once its waking is stored, or the next operator could switch it off under that job. */
    boolean isDormant() {
        return upkeep.isDormant() || sent.isDormant() || stored.isDormant();
    }

    /** Jobs are lost only to a mark that is stored. */
    Optional<Outage> downMark() {
        return present(host.config().outage(), stored.outage())
                .filter(Outage::down)
                .findFirst();
    }

    /** By a mark that is stored. A passing complaint of its agent moves no job. */
    boolean isDrained() {
        return host.config().outage() != null || stored.outages().findAny().isPresent();
    }

    boolean mayHaveProcessesOf(Attempt attempt) {
        Holding holding = holdings.get(attempt);
        return holding != null
                && holding.stage() != Holding.Stage.ENDED
                && downMark().isEmpty();
    }

    Optional<Outage> anyOutage() {
        return downMark()
                .or(() -> Stream.of(
                                upkeep.outages(),
                                sent.outages(),
                                stored.outages(),
                                present(host.config().outage(), isDormant() ? null : illness))
                        .flatMap(some -> some)
                        .findFirst());
    }

    private static Stream<Outage> present(@Nullable Outage... outages) {
        return Arrays.stream(outages).flatMap(Stream::ofNullable);
    }

    NodeReport report() {
        Room offered = host.offered();
        Room allocated = offered.minus(host.free());
        return new NodeReport(
                host.config(),
                amount(offered),
                amount(allocated),
                isConnected() || isDormant(),
                completing,
                anyOutage().orElse(null),
                upkeep.reboot(),
                upkeep.power());
    }

    private static NodeReport.Amount amount(Room room) {
        return new NodeReport.Amount(room.cores(), new Memory(room.megabytes()), room.gpuSet(), room.resources());
    }
}
