package io.karve.operator.site;

import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.site.Outage;
import io.karve.crds.node.NodeChange;
import io.karve.operator.loop.Loop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's latest changes of state, oldest first. They ride on the status writes that the changes cause anyway. */
record Logbook(List<NodeChange> changes) {
    private static final int MOST = 40;

    /** {@code actor} is the admin whose command is under way, if any. */
    List<NodeChange> after(
            String state, @Nullable String reason, Upkeep upkeep, @Nullable Outage configured, @Nullable String actor) {
        Optional<Reboot> reboot = Optional.ofNullable(upkeep.reboot());
        Optional<Power> power = Optional.ofNullable(upkeep.power());
        List<Outage> causes = Stream.of(
                        upkeep.outages(), reboot.map(Reboot::asOutage).stream(), Stream.ofNullable(configured))
                .flatMap(some -> some)
                .distinct()
                .toList();
        String flagged = state
                + reboot.map(asked -> asked.issuedOn() == null ? "+RebootRequested" : "+RebootIssued")
                        .orElse("")
                + power.filter(Power::isRequested)
                        .map(_ -> "+PowerDownRequested")
                        .orElse("")
                + (upkeep.check() == null ? "" : "+Checking");
        String why = causes.isEmpty()
                ? power.map(Power::reason).orElse(reason)
                : causes.stream().map(Outage::reason).collect(Collectors.joining("; "));
        boolean isNews = changes.isEmpty()
                ? !flagged.equals(NodeEntry.SILENT)
                : !changes.getLast().state().equals(flagged)
                        || !Objects.equals(changes.getLast().reason(), why);
        if (!isNews) {
            return changes;
        }
        String by = actor != null
                ? actor
                : causes.stream()
                        .max(Comparator.comparing(Outage::since))
                        .map(Outage::by)
                        .orElse(Upkeep.SYSTEM);
        return with(new NodeChange(Loop.now(), flagged, why, by));
    }

    /** Karve's own entries go first while they are the most, so that a flapping link does not push out what admins did. */
    private List<NodeChange> with(NodeChange change) {
        var all = new ArrayList<>(changes);
        if (all.size() >= MOST) {
            List<NodeChange> own =
                    all.stream().filter(old -> old.by().equals(Upkeep.SYSTEM)).toList();
            all.remove(own.size() > MOST / 2 ? own.getFirst() : all.getFirst());
        }
        all.add(change);
        return List.copyOf(all);
    }
}
