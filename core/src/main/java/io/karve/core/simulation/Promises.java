package io.karve.core.simulation;

import io.karve.core.cluster.Event;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.Stake;
import io.karve.core.node.Timing;
import io.karve.core.node.ToNode;
import io.karve.core.site.Countable;
import io.karve.core.site.NodeConfig;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Sees what really happens on the nodes and in the store, and throws as soon as that breaks a promise. */
final class Promises {
    /** A time in which a node's jobs may rightly be lost. */
    private record Trouble(String node, Instant from, Instant until) {}

    private final Timeline timeline;
    private final Store store;
    private final PolicyPromises policy;
    private final Map<Attempt, JobStatus> storedStarts = new HashMap<>();
    private final Map<String, Map<Attempt, Share>> live = new HashMap<>();
    private final Map<Attempt, Set<String>> heldOn = new HashMap<>();
    private final Map<JobId, Set<Integer>> begun = new HashMap<>();
    private final Map<JobId, Integer> requeues = new HashMap<>();
    private final Set<JobId> cancelled = new HashSet<>();
    private final Set<JobId> owedRecord = new HashSet<>();
    private final Map<String, Instant> missed = new HashMap<>();
    private final List<Trouble> troubles = new ArrayList<>();

    Promises(Timeline timeline, Store store) {
        this.timeline = timeline;
        this.store = store;
        policy = new PolicyPromises(store);
    }

    static void require(boolean kept, String promise, Object detail) {
        if (!kept) {
            throw new IllegalStateException(promise + ": " + detail);
        }
    }

    void excuse(String node, Duration time) {
        troubles.add(new Trouble(node, timeline.now(), timeline.now().plus(time)));
    }

    void commanded(JobId job, Event.JobChange change) {
        if (change == Event.JobChange.CANCEL) {
            cancelled.add(job);
        } else if (change == Event.JobChange.REQUEUE || change == Event.JobChange.REQUEUE_HOLD) {
            requeues.merge(job, 1, Integer::sum);
        }
    }

    void deleted(JobId job) {
        cancelled.add(job);
        if (store.row(job).array == null) {
            owedRecord.add(job);
        }
    }

    /** A deleted job is known only to the operator that saw it go. */
    void operatorCrashed() {
        owedRecord.clear();
    }

    Start startOf(Attempt attempt) {
        return Objects.requireNonNull(storedStart(attempt).start());
    }

    Stake stakeOf(Attempt attempt) {
        Start start = startOf(attempt);
        String user = store.row(attempt.job()).job.owner().name();
        return new Stake(
                attempt,
                user,
                start.association(),
                start.partition(),
                Size.of(start.allocation()),
                start.licenses(),
                start.parts());
    }

    /** A new operator has given up waiting for the node, and so cannot know of the deleted jobs there. */
    void missedRollCall(String node) {
        missed.put(node, timeline.now());
    }

    /** Whether an operator may rightly have given the attempt up on this node, or never heard of it. */
    private boolean isOverlooked(Attempt attempt, String node) {
        Instant began = startOf(attempt).at();
        return hadTrouble(node, began)
                || (store.row(attempt.job()).deleted && began.isBefore(missed.getOrDefault(node, Instant.MIN)));
    }

    private JobStatus storedStart(Attempt attempt) {
        return Objects.requireNonNull(
                storedStarts.get(attempt), () -> "nothing is ordered before its start is stored: " + attempt);
    }

    void decided(JobId job, JobStatus status) {
        var attempt = new Attempt(job, status.attempt());
        Start start = status.start();
        if (start != null && start.at().equals(timeline.now()) && !storedStarts.containsKey(attempt)) {
            // An order of a run that was written off may still be on its way; the node then refuses the overlap.
            start.allocation().shares().stream()
                    .filter(share -> !hadTrouble(share.node(), timeline.now().minusSeconds(30)))
                    .forEach(share -> requireFree(attempt, share, policy::hasLent));
            policy.starts(
                    job,
                    start,
                    live.entrySet().stream()
                            .flatMap(node -> node.getValue().keySet().stream()
                                    .filter(other -> !isOverlooked(other, node.getKey())))
                            .distinct()
                            .map(this::startOf)
                            .toList());
        }
    }

    void stored(Store.Row row, JobStatus status) {
        if (status.phase() == Phase.RUNNING) {
            storedStarts.put(new Attempt(row.job.id(), status.attempt()), status);
        }
        require(
                !status.phase().isFinal() || row.dropped || row.records.containsKey(status.restarts()),
                "accounting never lags a Job",
                row.job.id());
        ArrayPromises.stored(row, status);
        policy.stored(row.job.id(), status);
    }

    void sent(ToNode message, Function<JobId, Optional<JobReport>> jobs) {
        List<Order> orders = switch (message) {
            case ToNode.AllOrders all -> all.orders();
            case ToNode.OneOrder one -> List.of(one.order());
            case ToNode.Forget _ -> List.of();
        };
        orders.stream().filter(order -> order.want() != Order.Want.STOP).forEach(order -> {
            Start known = jobs.apply(order.attempt().job())
                    .map(report -> report.status().start())
                    .orElse(null);
            require(
                    known != null && startOf(order.attempt()).allocation().equals(known.allocation()),
                    "an order's start can be looked up",
                    order);
        });
    }

    void held(Attempt attempt, Share share) {
        requireFree(attempt, share, other -> policy.lendsOn(share.node(), other));
        require(startOf(attempt).allocation().shares().contains(share), "a node holds only what is stored", attempt);
        require(
                heldOn.computeIfAbsent(attempt, _ -> new HashSet<>()).add(share.node()),
                "an attempt is held once",
                attempt);
        liveOn(share.node()).put(attempt, share);
        if (store.limited) {
            LimitedAccounts.requireKept(holdings());
        }
    }

    private Map<Job, List<Share>> holdings() {
        var held = new HashMap<Job, List<Share>>();
        live.values()
                .forEach(shares -> shares.forEach((attempt, share) -> {
                    Store.Row row = store.row(attempt.job());
                    // A new operator has a gang held again before it hears that another of its nodes is lost.
                    if (startOf(attempt).allocation().nodes().stream().noneMatch(node -> isOverlooked(attempt, node))) {
                        held.computeIfAbsent(row.job, _ -> new ArrayList<>()).add(share);
                    }
                }));
        return held;
    }

    private Map<Attempt, Share> liveOn(String node) {
        return live.computeIfAbsent(node, _ -> new HashMap<>());
    }

    void retimed(Attempt attempt, Share share, Timing timing) {
        if (policy.retimed(share.node(), attempt, timing)
                && !hadTrouble(share.node(), startOf(attempt).at())) {
            require(
                    !clashes(attempt, share, other -> policy.lendsOn(share.node(), other)),
                    "a job goes on only when its cores are free",
                    attempt);
        }
    }

    private boolean clashes(Attempt attempt, Share share, Predicate<Attempt> lends) {
        return liveOn(share.node()).entrySet().stream()
                .filter(other -> !other.getKey().equals(attempt))
                .anyMatch(other -> lends.test(other.getKey())
                        ? share.sharesDevices(other.getValue())
                        : share.overlaps(other.getValue()));
    }

    private void requireFree(Attempt attempt, Share share, Predicate<Attempt> lends) {
        NodeConfig node = Objects.requireNonNull(store.nodes.get(share.node()));
        Collection<Share> others = liveOn(share.node()).values();
        long megabytes = share.memory().megabytes()
                + others.stream().mapToLong(other -> other.memory().megabytes()).sum();
        require(
                megabytes <= node.hardware().memory().megabytes()
                        && !clashes(attempt, share, lends)
                        && node.countables().stream().allMatch(countable -> isLeft(countable, share, others)),
                "nothing is given twice",
                attempt);
    }

    /** Whether the others leave the share its amount, and it has a file for each unit where there are files. */
    private static boolean isLeft(Countable countable, Share share, Collection<Share> others) {
        long amount = share.resources().of(countable.name());
        long taken = others.stream()
                .mapToLong(other -> other.resources().of(countable.name()))
                .sum();
        long files =
                countable.devices().stream().filter(share.devices()::contains).count();
        return amount + taken <= countable.count() && (countable.devices().isEmpty() || files == amount);
    }

    void released(Attempt attempt, Share share) {
        liveOn(share.node()).remove(attempt);
    }

    void began(Attempt attempt) {
        require(
                heldOn.getOrDefault(attempt, Set.of())
                        .containsAll(startOf(attempt).allocation().nodes()),
                "a gang starts whole",
                attempt);
        int restarts = storedStart(attempt).restarts();
        boolean mayRestart = store.row(attempt.job()).job.request().requeue().orElse(false)
                || restarts <= requeues.getOrDefault(attempt.job(), 0) + policy.requeues(attempt.job());
        require(
                begun.computeIfAbsent(attempt.job(), _ -> new HashSet<>()).add(restarts) && mayRestart,
                "nothing runs twice by accident",
                attempt);
        Store.Row array = store.row(attempt.job()).array;
        if (array != null) {
            ArrayPromises.began(
                    array,
                    live.entrySet().stream()
                            .filter(node -> !hadTrouble(node.getKey(), array.job.submitted()))
                            .flatMap(node -> node.getValue().keySet().stream()));
        }
    }

    void dropped(Attempt attempt) {
        Store.Row row = store.row(attempt.job());
        JobStatus status = row.status;
        boolean closed = status != null
                && (status.attempt() > attempt.number()
                        || status.start() == null
                        || status.phase().isFinal());
        require(row.deleted || closed, "a node keeps an end until it is stored", attempt);
    }

    void recorded(JobReport report) {
        JobId id = report.job().id();
        JobStatus status = report.status();
        Store.Row row = store.row(id);
        row.records.put(status.restarts(), status);
        require(
                status.phase() == Phase.COMPLETED || !status.why().message().isEmpty(),
                "every failure is explained",
                status);
        boolean stoppedOnPurpose = (status.phase() == Phase.CANCELLED && cancelled.contains(id))
                || (status.phase() == Phase.DEADLINE
                        && status.start() == null
                        && row.job.request().get(Field.DEADLINE).isPresent())
                || status.phase() == Phase.PREEMPTED
                || (status.phase() == Phase.REQUEUED && requeues.containsKey(id));
        Start start = status.start();
        if (stoppedOnPurpose
                || !row.tasks.isEmpty()
                || (start != null && report.nodes().stream().anyMatch(node -> hadTrouble(node, start.at())))) {
            return;
        }
        // Here a limit runs from the hold, so a script that was ordered late may be cut short by it.
        boolean cutShort = start != null
                && status.phase() == Phase.TIMEOUT
                && !Objects.requireNonNull(status.ended())
                        .isBefore(start.at().plusSeconds(report.timeLimit().seconds()));
        boolean exitIsTrue = status.phase() == Phase.TIMEOUT
                || row.script.cause() == End.Cause.LAUNCH_FAILED
                || row.script.exit().equals(status.exit());
        require(
                cutShort || (status.phase() == row.script.phase(report.timeLimit()) && exitIsTrue),
                "jobs outlive the system, and end as they truly did",
                List.of(id, row.script, status));
    }

    private boolean hadTrouble(String node, Instant since) {
        return troubles.stream()
                .anyMatch(trouble -> trouble.node().equals(node)
                        && !trouble.until().isBefore(since)
                        && !trouble.from().isAfter(timeline.now()));
    }

    void answered(Event.ChangeJob command) {
        Store.Row named = store.row(command.job());
        (named.tasks.isEmpty() ? List.of(named) : named.tasks).forEach(row -> answered(command, row));
    }

    private void answered(Event.ChangeJob command, Store.Row row) {
        JobStatus status = row.status;
        // One write of an array may carry a cancel and a later requeue.
        boolean overtaken = row.array != null && requeues.containsKey(row.job.id());
        if (command.change() == Event.JobChange.CANCEL && !row.deleted && !overtaken) {
            require(
                    status != null && (status.phase().isFinal() || status.outcome() == Phase.CANCELLED),
                    "a cancel is stored before it is answered",
                    command);
        }
    }

    void ended(JobReport report) {
        require(
                store.row(report.job().id()).records.containsKey(report.status().restarts()),
                "an end is recorded",
                report);
    }

    void explained(JobId job, List<String> lines) {
        require(!lines.isEmpty() && lines.stream().noneMatch(String::isBlank), "every wait is explained", job);
    }

    void atRest(List<Holding> leftOnNodes) {
        for (Store.Row row : store.rows) {
            JobStatus status = row.status;
            if (row.deleted) {
                require(
                        !owedRecord.contains(row.job.id()) || !row.records.isEmpty(),
                        "a deleted job keeps its record",
                        row.job.id());
            } else if (row.dropped) {
                require(cancelled.contains(row.job.id()), "only a cancel drops a task", row.job.id());
            } else {
                if (!row.tasks.isEmpty()) {
                    ArrayPromises.atRest(row);
                }
                JobStatus record = status == null ? null : row.records.get(status.restarts());
                require(
                        status != null
                                && status.phase().isFinal()
                                && record != null
                                && (row.array == null ? record.phase() : ArrayPromises.asKept(record.phase()))
                                        == status.phase(),
                        "every job ends, and is recorded as it ended",
                        row.job.id());
            }
        }
        require(leftOnNodes.isEmpty(), "nothing is left on the nodes", leftOnNodes);
    }
}
