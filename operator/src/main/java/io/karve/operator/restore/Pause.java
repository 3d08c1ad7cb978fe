package io.karve.operator.restore;

import io.karve.core.cluster.Event;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Jobs;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.NodeStreams;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Site;
import io.karve.operator.store.Counters;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** While etcd is known to be behind, no job starts and none is stopped for being unknown. Only the loop calls this. */
public final class Pause implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Pause.class.getName());
    private static final int MOST_NAMED = 50;

    /** One faulty node must not use up all ids. */
    static final long MOST_IDS_LOST = 1_000_000_000;

    /** For the ids that were given too late for anyone to record them. */
    static final int IDS_SKIPPED = 10_000;

    final Loop loop;
    final JobTable table;
    final Witness witness;
    final Notice.Board board;
    final Counters counters;
    private final Site site;
    private final Nodes nodes;
    private final Jobs jobs;

    /** The jobs that were told how they ended, and those of them whose records are still open. */
    private final Set<JobId> overtaken = new HashSet<>();

    private final Set<JobId> leftOpen = new HashSet<>();
    private Arrears arrears = new Arrears();
    private volatile @Nullable Vigil vigil;
    private boolean stale;

    public Pause(
            Loop loop,
            Site site,
            Nodes nodes,
            Jobs jobs,
            JobTable table,
            Witness witness,
            Notice.Board board,
            Counters counters) {
        this.loop = loop;
        this.site = site;
        this.nodes = nodes;
        this.jobs = jobs;
        this.table = table;
        this.witness = witness;
        this.board = board;
        this.counters = counters;
        NodeStreams streams = nodes.streams();
        streams.onFirstHolding((node, holding) -> Evidence.ofNode(
                        node, holding, statusOf(holding.attempt().job()).orElse(null), counters.lastJobId())
                .ifPresent(seen -> begin(new Notice(seen, counters.lastJobId()), false)));
        streams.onHolding(this::hear);
    }

    /** Any thread, so that the database opens while the resources are listed. */
    public void askAccounting() {
        witness.start();
    }

    /** After every Job is restored, and before the first decision. */
    public void restored() {
        long lastJobId = counters.lastJobId();
        board.read().ifPresent(notice -> begin(notice, true));
        Runnable judge = () -> {
            witness.objectionTo(lastJobId).ifPresent(seen -> begin(new Notice(seen, lastJobId), false));
            witness.keepMarking(vigil == null);
        };
        if (witness.hasMark()) {
            judge.run();
        } else {
            loop.tell(new Event.StoreInDoubt());
            var _ = witness.mark.thenRunAsync(judge, loop);
        }
        if (vigil == null) {
            jobs.closeRecords(Set.of());
        }
    }

    /** Off the loop. The ports must stay shut until the ids are skipped and the Jobs have what accounting knows. */
    public void awaitAudit() {
        Optional.ofNullable(vigil).ifPresent(Vigil::awaitFirstRound);
    }

    private void begin(Notice notice, boolean stored) {
        if (vigil == null) {
            witness.keepMarking(false);
            jobs.gateAll(new Why(
                    Reason.SCHEDULING_PAUSED,
                    "etcd was restored from a backup, so no job starts until an admin has checked the Cluster's Paused condition and run "
                            + board.commandToResume() + "."));
            counters.skipPast(notice.lastJobId() + IDS_SKIPPED);
            var keeper = new Vigil(this, notice, stored);
            vigil = keeper;
            show();
            LOG.log(Level.ERROR, site.pause().orElseThrow());
            keeper.start();
        }
    }

    private void hear(String node, Holding holding) {
        Vigil keeper = vigil;
        if (keeper == null) {
            return;
        }
        JobId job = holding.attempt().job();
        Optional<JobStatus> known = statusOf(job);
        if (known.isEmpty()) {
            counters.skipPast(Math.min(job.value(), keeper.notice.lastJobId() + MOST_IDS_LOST) + IDS_SKIPPED);
        }
        arrears.held(node, holding, known.orElse(null));
        if (!stale) {
            stale = true;
            loop.afterDeciding(this::show);
        }
    }

    private void show() {
        stale = false;
        Set<JobId> running = arrears.running();
        String named = running.stream().limit(MOST_NAMED).map(JobId::toString).collect(Collectors.joining(", "));
        String strays = running.isEmpty()
                ? "No node has reported a job that runs unknown to etcd."
                : "These jobs run unknown to etcd, and resuming stops those that have not ended: " + named
                        + (running.size() > MOST_NAMED ? " and " + (running.size() - MOST_NAMED) + " more." : ".");
        Vigil keeper = vigil;
        site.showPause(
                keeper == null
                        ? null
                        : "No job starts, since etcd seems to be restored from a backup: " + keeper.notice.seen() + ". "
                                + strays + " To resume, run " + board.commandToResume());
    }

    /** During a pause a node hears only that it is to stop an attempt which etcd knows, and which is ending. */
    public boolean lets(ToNode message) {
        return vigil == null
                || (message instanceof ToNode.OneOrder(var _, Order order)
                        && order.want() == Order.Want.STOP
                        && statusOf(order.attempt().job())
                                .filter(status -> status.phase() == Phase.COMPLETING
                                        && status.attempt() == order.attempt().number())
                                .isPresent());
    }

    Optional<JobStatus> statusOf(JobId job) {
        return table.report(job).map(JobReport::status);
    }

    Arrears arrears() {
        return arrears;
    }

    void overtake(Event.JobOvertaken news) {
        if (statusOf(news.job()).filter(known -> known.isBehind(news.outcome())).isPresent()) {
            overtaken.add(news.job());
            loop.tell(news);
        }
    }

    /** After the admin's word. Says whether it has resumed, which it does only once every outcome is stored. */
    boolean windUp() {
        overtaken.removeIf(job -> statusOf(job)
                .filter(status -> status.phase() == Phase.COMPLETING)
                .isEmpty());
        for (Event.JobOvertaken run : arrears.takeRuns()) {
            overtake(run);
            if (run.recorded()) {
                leftOpen.add(run.job());
            }
        }
        if (!overtaken.isEmpty()) {
            return false;
        }
        LOG.log(Level.WARNING, "scheduling resumes; stopping the jobs that run unknown to etcd: " + arrears.running());
        vigil = null;
        arrears = new Arrears();
        jobs.closeRecords(leftOpen);
        leftOpen.clear();
        jobs.gateAll(null);
        nodes.streams().hangUpAll();
        witness.keepMarking(true);
        show();
        return true;
    }

    @Override
    public void close() {
        witness.close();
        Optional.ofNullable(vigil).ifPresent(Vigil::stop);
    }
}
