package io.karve.core.cluster;

import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Site;
import io.karve.core.allocation.Sleep;
import io.karve.core.backfill.Needs;
import io.karve.core.backfill.Scheduler;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Power.Stage;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.site.PowerPolicy;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which nodes go off, which wake, and when either has failed. The owner switches a node once that is stored. */
final class PowerSaving {
    /** Between two looks at every node, and longer after one that took much work. */
    private static final Duration REST = Duration.ofSeconds(1);

    private static final int WORK_PER_MILLISECOND_OF_REST = 2500;
    private static final Duration RETRY_SHUTDOWN = Duration.ofHours(1);
    /** How long a node that may be going off stays closed once there is no policy to say. */
    private static final Duration ABANDONED_SHUTDOWN = Duration.ofMinutes(3);

    private static final String ABANDONED = "the Cluster no longer has power; switch it on by hand";

    private final Site site;
    private final Nodes nodes;
    private final Jobs jobs;
    private final Scheduler scheduler;
    private final Map<String, String> objections = new HashMap<>();
    private final Rate downs = new Rate();
    private final Rate ups = new Rate();
    private @Nullable PowerPolicy policy;
    private boolean inUse;
    private @Nullable Instant began;
    private Instant restUntil = Instant.MIN;
    private @Nullable Instant alarm;

    PowerSaving(Site site, Nodes nodes, Jobs jobs, Scheduler scheduler) {
        this.site = site;
        this.nodes = nodes;
        this.jobs = jobs;
        this.scheduler = scheduler;
    }

    void put(@Nullable PowerPolicy changed) {
        policy = changed;
        inUse |= changed != null;
    }

    void keepOn(String node, @Nullable String why) {
        objections.compute(node, (_, _) -> why);
    }

    /** A node may have been left asleep by a policy that is gone. */
    void enter(String name) {
        inUse |= nodes.find(name).map(node -> node.upkeep.power()).isPresent();
    }

    Optional<Instant> nextAlarm() {
        return Optional.ofNullable(alarm);
    }

    Optional<String> refusal(String node, Turn command) {
        if (command instanceof Turn.OfPower && policy == null) {
            return Optional.of("this cluster cannot switch nodes; set power in the Cluster");
        }
        return Optional.ofNullable(command instanceof Turn.PowerDownAsked ? objections.get(node) : null)
                .map(why -> "node " + node + " must stay on: " + why);
    }

    /** Comes after a pass. Returns whether the nodes must settle and the pass be repeated. */
    boolean review(Instant now) {
        if (!inUse) {
            return false;
        }
        if (now.isBefore(restUntil)) {
            alarm = restUntil;
            return false;
        }
        alarm = null;
        restUntil = now.plus(REST);
        List<NodeEntry> all = site.hosts().stream()
                .flatMap(host -> nodes.find(host.name()).stream())
                .toList();
        if (began == null) {
            began = now;
            all.forEach(this::recallSwitch);
        }
        Set<JobId> waited = scheduler.awaitingBoot();
        scheduler.awaitNoBoot();
        if (policy == null) {
            all.forEach(node -> abandon(node, now));
            inUse = all.stream().anyMatch(node -> node.upkeep.power() != null);
        } else {
            decide(all, policy, now);
        }
        Set<JobId> waiting = scheduler.awaitingBoot();
        Stream.concat(waited.stream(), waiting.stream())
                .filter(job -> waited.contains(job) != waiting.contains(job))
                .forEach(jobs::checkReasonOf);
        return true;
    }

    /** The last operator's switches count against the rates. */
    private void recallSwitch(NodeEntry node) {
        Power power = node.upkeep.power();
        if (power != null && power.isDormant()) {
            (power.stage() == Stage.POWERING_UP ? ups : downs).note(power.since());
        }
    }

    private void abandon(NodeEntry node, Instant now) {
        Power power = node.upkeep.power();
        site.setSleep(node.host, null);
        if (power == null) {
            return;
        }
        if (power.stage() == Stage.POWERING_DOWN && isWithin(power, ABANDONED_SHUTDOWN, now)) {
            return;
        }
        if (!power.isDormant() || node.isConnected()) {
            move(node, null, now);
        } else if (power.stage() != Stage.WAKE_FAILED) {
            move(node, power.at(Stage.WAKE_FAILED, now).with(ABANDONED), now);
        }
    }

    private void decide(List<NodeEntry> all, PowerPolicy rules, Instant now) {
        for (NodeEntry node : all) {
            Power power = node.upkeep.power();
            if (power != null) {
                move(node, next(node, power, rules, now), now);
            }
            showSleep(node, rules);
        }
        Set<String> kept = new HashSet<>(rules.keptNodes());
        rules.keptPartitions().forEach(name -> kept.addAll(site.partition(name).nodes()));
        List<NodeEntry> sleepy =
                all.stream().filter(node -> isSleepy(node, kept, rules, now)).toList();
        if (sleepy.isEmpty() && all.stream().noneMatch(NodeEntry::isDormant)) {
            return;
        }
        nodes.settle(jobs::runOf, now);
        Needs needs = scheduler.needs(rules.boot(), jobs::tasksBehind, now);
        restUntil = restUntil.plusMillis(needs.work() / WORK_PER_MILLISECOND_OF_REST);
        wake(all, needs, rules, now);
        putToSleep(sleepy, needs, rules, now);
    }

    /** What follows from time and from the node's agent. */
    private @Nullable Power next(NodeEntry node, Power power, PowerPolicy rules, Instant now) {
        return switch (power.stage()) {
            case REQUESTED, REQUESTED_ASAP -> power;
            case STAYED_ON -> {
                if (node.isConnected()) {
                    yield isWithin(power, RETRY_SHUTDOWN, now) ? power : null;
                }
                // It has most likely gone off late, and nothing else would wake it.
                yield node.unreachable && node.host.tenants().isEmpty() ? power.at(Stage.POWERED_DOWN, now) : power;
            }
            case POWERING_DOWN -> {
                if (isWithin(power, rules.shutdown(), now)) {
                    yield power;
                }
                String problem = Objects.requireNonNullElse(
                        power.reason(), "its agent still responded after " + Elapsed.compact(rules.shutdown()));
                yield node.isConnected()
                        ? power.at(Stage.STAYED_ON, now).with(problem)
                        : power.at(Stage.POWERED_DOWN, now);
            }
            // Somebody has switched it on, or it has come late.
            case POWERED_DOWN, WAKE_FAILED -> {
                if (node.isConnected()) {
                    yield power.at(Stage.POWERING_UP, now);
                }
                yield ABANDONED.equals(power.reason()) ? power.at(Stage.POWERED_DOWN, now) : power;
            }
            case POWERING_UP -> {
                if (node.isConnected() && node.healthKnown && node.illness == null && node.upkeep.check() == null) {
                    yield null;
                }
                if (isWithin(power, rules.wakeTimeout(), now)) {
                    yield power;
                }
                // One that is on stays out for its own reason, and returns when that has passed.
                yield node.isConnected()
                        ? null
                        : power.at(Stage.WAKE_FAILED, now)
                                .with("its agent had not connected after " + Elapsed.compact(rules.wakeTimeout()));
            }
        };
    }

    /** The time begins anew with each operator, since the last may never have switched the node. */
    private boolean isWithin(Power power, Duration limit, Instant now) {
        Instant from = began != null && began.isAfter(power.since()) ? began : power.since();
        return !isDue(from.plus(limit), now);
    }

    private boolean isDue(Instant time, Instant now) {
        if (time.isAfter(now) && (alarm == null || time.isBefore(alarm))) {
            alarm = time;
        }
        return !time.isAfter(now);
    }

    private void move(NodeEntry node, @Nullable Power next, Instant now) {
        if (!Objects.equals(next, node.upkeep.power())) {
            nodes.turn(node.name(), new Turn.PowerDecided(next), now);
            alarm = restUntil;
        }
    }

    private void showSleep(NodeEntry node, PowerPolicy rules) {
        Power power = node.upkeep.power();
        long boot = rules.boot().toMillis();
        site.setSleep(
                node.host,
                power == null || !power.isDormant()
                        ? null
                        : switch (power.stage()) {
                            case POWERING_UP -> new Sleep(0, power.since().toEpochMilli() + boot);
                            case POWERING_DOWN ->
                                new Sleep(
                                        boot,
                                        power.since().plus(rules.shutdown()).toEpochMilli() + boot);
                            default -> new Sleep(boot, 0);
                        });
    }

    private boolean isSleepy(NodeEntry node, Set<String> kept, PowerPolicy rules, Instant now) {
        if (objections.containsKey(node.name())
                || !node.host.tenants().isEmpty()
                || node.completing
                // A share is free before its job's end is stored, and the next operator would have to ask for that end.
                || (node.isConnected() && !node.holdings.isEmpty())
                || node.upkeep.reboot() != null
                || node.isDormant()) {
            return false;
        }
        Power power = node.upkeep.power();
        if (power != null) {
            // A silent node may have processes that nobody knows of.
            return power.isRequested() && (node.isConnected() || node.downMark().isPresent());
        }
        return node.idleSince != null
                && rules.idle().isPositive()
                && !kept.contains(node.name())
                && isDue(node.idleSince.plus(rules.idle()), now);
    }

    private void wake(List<NodeEntry> all, Needs needs, PowerPolicy rules, Instant now) {
        record Wanted(NodeEntry node, long at) {}
        List<Wanted> wanted = all.stream()
                .map(node -> new Wanted(node, wantedAt(node, needs, now)))
                .filter(one -> one.at() != Profile.NEVER)
                .sorted(Comparator.comparingLong(Wanted::at))
                .toList();
        // The first must be early enough for the rate to leave the last its time.
        var starts = new Instant[wanted.size()];
        Instant latest = Instant.MAX;
        for (int place = wanted.size() - 1; place >= 0; place--) {
            Instant own = Instant.ofEpochMilli(wanted.get(place).at()).minus(rules.boot());
            int aMinuteLater = place + rules.upPerMinute();
            latest = own.isBefore(latest) ? own : latest;
            if (aMinuteLater < starts.length
                    && starts[aMinuteLater].minus(Rate.MINUTE).isBefore(latest)) {
                latest = starts[aMinuteLater].minus(Rate.MINUTE);
            }
            starts[place] = latest;
        }
        for (int place = 0;
                place < starts.length
                        && isDue(starts[place], now)
                        && isDue(ups.nextFree(rules.upPerMinute(), now), now);
                place++) {
            ups.note(now);
            begin(wanted.get(place).node(), new Power(Stage.POWERING_UP, Upkeep.SYSTEM, now), rules, now);
        }
    }

    /** {@link Profile#NEVER} unless it is off and will be needed. */
    private long wantedAt(NodeEntry node, Needs needs, Instant now) {
        Power power = node.upkeep.power();
        if (power == null || power.stage() != Stage.POWERED_DOWN) {
            return Profile.NEVER;
        }
        if (power.called() || node.upkeep.reboot() != null) {
            return now.toEpochMilli();
        }
        if (node.anyOutage().isPresent()) {
            return Profile.NEVER;
        }
        return objections.containsKey(node.name()) ? now.toEpochMilli() : needs.timeOf(node.host);
    }

    private void putToSleep(List<NodeEntry> sleepy, Needs needs, PowerPolicy rules, Instant now) {
        long worthwhileFrom =
                now.plus(rules.shutdown()).plus(rules.idle()).plus(rules.boot()).toEpochMilli();
        long awake = nodes.all()
                .filter(node -> node.isConnected() && !node.isDormant())
                .count();
        for (NodeEntry node : sleepy.reversed()) {
            Power asked = node.upkeep.power();
            // Only an agent can look up a submitter, or run the command that wakes a node.
            boolean isLast = node.isConnected() && awake == 1;
            if (!isLast
                    && (asked != null || needs.timeOf(node.host) > worthwhileFrom)
                    && isDue(downs.nextFree(rules.downPerMinute(), now), now)) {
                downs.note(now);
                awake -= node.isConnected() ? 1 : 0;
                begin(
                        node,
                        new Power(Stage.POWERING_DOWN, asked == null ? Upkeep.SYSTEM : asked.by(), now),
                        rules,
                        now);
            }
        }
    }

    private void begin(NodeEntry node, Power power, PowerPolicy rules, Instant now) {
        move(node, power, now);
        showSleep(node, rules);
    }
}
