package io.karve.node.agent.jobs;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.node.Stake;
import io.karve.jobspec.value.Environment;
import io.karve.node.agent.discovery.Confiner;
import io.karve.node.agent.environment.JobEnvironment;
import io.karve.node.agent.held.HeldJob;
import io.karve.node.agent.held.HeldJobs;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.Launch;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the state machine's orders out with what a keeper needs, and keeps the held jobs in step with them. */
public final class KeeperOrders {
    private record Foretold(ToAgent.Payload payload, Batch batch) {}

    private final Confiner confiner;
    private final JobEnvironment environment;
    private final HeldJobs published;
    private Map<Attempt, HeldJob> jobs = new ConcurrentHashMap<>();
    private boolean enforced;
    private @Nullable Foretold last;

    public KeeperOrders(Confiner confiner, JobEnvironment environment, HeldJobs published) {
        this.confiner = confiner;
        this.environment = environment;
        this.published = published;
    }

    void resume(FromKeeper.Inventory inventory) {
        enforced = inventory.unenforced() == null;
        jobs = new ConcurrentHashMap<>();
        inventory.attempts().forEach(kept -> note(kept.launch(), kept.holding().share()));
        published.publish(jobs);
    }

    void suspend() {
        published.publish(null);
    }

    /** Steps see the job only once its order is on the way, so that no call of theirs reaches the keeper first. */
    void hold(ToAgent.Payload payload, Share share, Consumer<ToKeeper> keeper) {
        Launch launch = payload.launch();
        JobScripts scripts = payload.scripts();
        keeper.accept(new ToKeeper.Hold(
                launch,
                share,
                confiner.confine(share),
                scripts == null ? null : scripts.with(environment.forAdmin(launch, share))));
        note(launch, share);
    }

    ToKeeper foretell(ToAgent.Payload payload) {
        Launch launch = payload.launch();
        Share share = launch.allocation().first();
        last = new Foretold(payload, batchOf(payload, new HeldJob(launch, share, enforced)));
        return new ToKeeper.Foretell(new ToKeeper.Hold(launch, share, confiner.confine(share)), last.batch());
    }

    ToAgent.@Nullable Payload foretold() {
        return last == null ? null : last.payload();
    }

    ToKeeper run(ToAgent.Payload payload) {
        Attempt attempt = payload.head().attempt();
        return new ToKeeper.Run(
                attempt,
                last != null && last.payload().equals(payload)
                        ? last.batch()
                        : batchOf(payload, published.get(attempt)));
    }

    private Batch batchOf(ToAgent.Payload payload, HeldJob job) {
        Batch batch = Objects.requireNonNull(
                payload.batch(), () -> "job " + job.id() + ": the order to run came without its script");
        Environment variables = environment.forScript(job, batch.environment());
        return new Batch(batch.script(), batch.args(), variables, batch.loginEnvironment(), batch.limits());
    }

    Stream<ToKeeper> sample(Map<Integer, GpuLoad> loads) {
        return jobs.values().stream()
                .filter(job -> !job.share().gpus().isEmpty())
                .map(job -> new ToKeeper.SampleGpus(job.launch().attempt(), loads));
    }

    List<Stake> stakes() {
        return jobs.values().stream().map(job -> job.launch().stake()).toList();
    }

    ToKeeper drop(Attempt attempt) {
        jobs.remove(attempt);
        return new ToKeeper.Drop(attempt);
    }

    private void note(Launch launch, Share share) {
        jobs.put(launch.attempt(), new HeldJob(launch, share, enforced));
    }
}
