package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Start;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.Timing;
import io.karve.core.site.Countable;
import io.karve.core.site.NodeConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** No core, GPU, byte of memory or counted resource is given twice, and no node is given that is closed. */
record RoomPromises(World world) {
    /** Of the shares on the nodes, only those count that this operator has heard of. A node refuses the others' room. */
    void placed(Trail trail, Start start, BiPredicate<String, Attempt> heard) {
        List<Share> shares = start.allocation().shares();
        require(Set.copyOf(start.allocation().nodes()).size() == shares.size(), "a job has one share of a node", start);
        for (Share share : shares) {
            requireFree(trail, share, other -> heard.test(share.node(), other.attempt), other -> other.storedAsLending);
            Upkeep upkeep = world.store.upkeeps.getOrDefault(share.node(), Upkeep.NONE);
            require(
                    upkeep.outages().findAny().isEmpty() && !upkeep.isDormant(),
                    "a closed node gets no job",
                    trail.attempt);
        }
    }

    void holds(Trail trail, Share share) {
        requireFree(trail, share, _ -> true, other -> other.lendsOn.contains(share.node()));
        require(trail.start().allocation().shares().contains(share), "a node holds only what is stored", trail.attempt);
        require(trail.heldOn.add(share.node()), "an attempt is held once", trail.attempt);
    }

    void retimed(Trail trail, Share share, Timing timing) {
        if (timing.yields() == Timing.Yield.CORES) {
            // A Job that is deleted while its suspension is being written has nowhere left to store that.
            require(
                    timing.suspended() && (trail.storedAsLending || trail.row.deleted),
                    "cores are lent only by a stored suspension",
                    trail.attempt);
            trail.lendsOn.add(share.node());
        } else if (trail.lendsOn.remove(share.node()) && !world.truth.isOverlooked(trail)) {
            world.coverage.count(Feature.RESUMPTION);
            requireFree(trail, share, other -> !other.fleeting, other -> other.lendsOn.contains(share.node()));
        }
    }

    /** For a reboot on request, or a power switch. */
    void emptied(String node) {
        for (Trail trail : world.truth.live) {
            require(
                    !trail.live.containsKey(node) || world.truth.isOverlooked(trail),
                    "no node is switched off under a job",
                    trail.attempt);
        }
    }

    private void requireFree(Trail trail, Share share, Predicate<Trail> counts, Predicate<Trail> lends) {
        var all = new ArrayList<>(List.of(share));
        for (Trail other : world.truth.live) {
            Share theirs = other.live.get(share.node());
            if (theirs != null && !other.equals(trail) && counts.test(other)) {
                all.add(theirs);
                require(
                        lends.test(other) ? !share.sharesDevices(theirs) : !share.overlaps(theirs),
                        "no core or device is given twice",
                        List.of(trail.attempt, other.attempt));
            }
        }
        NodeConfig node = world.node(share.node()).config;
        require(
                all.stream().mapToLong(each -> each.memory().megabytes()).sum()
                        <= node.hardware().memory().megabytes(),
                "no memory is given twice",
                trail.attempt);
        if (!share.resources().counts().isEmpty()) {
            node.countables()
                    .forEach(countable -> require(isLeft(countable, share, all), "no resource is given twice", share));
        }
    }

    /** Whether there is enough for all, and the share has a file for each unit where there are files. */
    private static boolean isLeft(Countable countable, Share share, List<Share> all) {
        long taken = all.stream()
                .mapToLong(each -> each.resources().of(countable.name()))
                .sum();
        long files =
                countable.devices().stream().filter(share.devices()::contains).count();
        return taken <= countable.count()
                && (countable.devices().isEmpty() || files == share.resources().of(countable.name()));
    }
}
