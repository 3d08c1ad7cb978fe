package io.karve.cli.allocation;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.cli.waiting.WaitLine;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.Allotment;
import io.karve.protocol.gateway.Allotment.Stage;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.CallException;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command's hold on the interactive job that it made. Closing it without a release cancels the job. */
public final class Tenancy implements Closeable {
    /** The fields about the command's own folder and streams, which neither its job nor a step's layout has. */
    public static final List<Field<?>> OF_THE_COMMAND =
            List.of(Field.WORKING_DIR, Field.INPUT, Field.OUTPUT, Field.ERROR, Field.OPEN_MODE);

    /** How the refusal of --immediate ends. */
    public static final String BUSY = "Requested nodes are busy";

    private final JobId id;
    private final Voice voice;
    private final Gateway gateway;
    private final Closeable will;
    private final WaitLine status;
    private final CompletableFuture<Allotment> granted = new CompletableFuture<>();
    private final CompletableFuture<JobView> revoked = new CompletableFuture<>();
    private volatile boolean released;

    private Tenancy(JobId id, Voice voice, Caller caller, Gateway gateway) throws IOException {
        this.id = id;
        this.voice = voice;
        this.gateway = gateway;
        status = new WaitLine(id, caller, gateway);
        // An agent sees its command's connection close. Across a network that looks the same as a passing fault.
        will = gateway.isLocal()
                ? () -> {}
                : caller.console().onDeath(List.of("scancel", id.toString()), gateway.signposts());
    }

    /** Submits the job and waits until it has its nodes. A signal ends the wait, and the job. */
    public static Tenancy acquire(JobRequest request, CommandLine line, Voice voice, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        return acquire(request, line, voice, caller, gateway, _ -> {});
    }

    /** Gives the job's id to {@code accepted} before it waits. */
    public static Tenancy acquire(
            JobRequest request, CommandLine line, Voice voice, Caller caller, Gateway gateway, Consumer<JobId> accepted)
            throws IOException, InterruptedException {
        long patience = patienceOf(line);
        var submitted = gateway.call(new GatewayCall.Submit(RetryKey.next(), submission(request, caller, gateway)));
        submitted.warnings().forEach(warning -> voice.say("warning: " + warning));
        accepted.accept(submitted.id());
        var tenancy = new Tenancy(submitted.id(), voice, caller, gateway);
        caller.forwardSignals(_ -> tenancy.abort());
        Thread.ofPlatform()
                .daemon()
                .name("lease")
                .start(() -> tenancy.keep(patience, line.has(JobOption.QUIET.flag())));
        try {
            tenancy.granted.get();
            return tenancy;
        } catch (ExecutionException e) {
            tenancy.status.close();
            try (tenancy) {
                if (!request.attached()) {
                    // It may have started meanwhile, and a release would then leave it running.
                    gateway.change(JobFilter.of(List.of(tenancy.id)), GatewayCall.JobChange.CANCEL);
                }
            }
            voice.revoked(tenancy.id);
            throw e.getCause() instanceof CallException refusal ? refusal : new IllegalStateException(e);
        }
    }

    /** The seconds for which --immediate lets a job or step wait. */
    public static int patienceOf(CommandLine line) {
        return line.last(
                        JobOption.IMMEDIATE.flag(),
                        seconds -> seconds.isEmpty() ? 1 : Numbers.parse(seconds, 0, Integer.MAX_VALUE))
                .orElse(Integer.MAX_VALUE);
    }

    public static Submission submission(JobRequest request, Caller caller, Gateway gateway) {
        var fields = new TreeMap<>(request.with(Field.INTERACTIVE, "true")
                .withTimesAsOf(ZonedDateTime.now(caller.zone()))
                .toMap());
        OF_THE_COMMAND.forEach(field -> fields.remove(field.name()));
        var nothing = new Batch(Bytes.EMPTY, List.of(), Environment.EMPTY, false, ProcessLimits.DEFAULT);
        return new Submission(fields, nothing, caller.host(), gateway.isLocal() ? caller.workingDir() : null);
    }

    public JobId id() {
        return id;
    }

    /** As it was when it got its nodes. */
    public JobView job() {
        return granted.join().job();
    }

    /** Whether something other than its command ended the job. */
    public static boolean wasRevoked(JobView job) {
        return job.cancelledBy() != null
                || (job.phase().isFinal() && job.phase() != Phase.COMPLETED && job.phase() != Phase.FAILED);
    }

    /** Those that describe the job, and not one of its nodes. */
    public Environment variables() {
        return granted.join().variables().without(name -> name.startsWith("SLURM_TOPOLOGY_"));
    }

    /** The action runs if something other than this command ends the job. */
    void onRevocation(Consumer<JobView> action) {
        var _ = revoked.thenAccept(action);
    }

    /** Each call renews the lease, and waits for the job's next stage. */
    private void keep(long patience, boolean quiet) {
        Stage seen = Stage.NEW;
        try {
            while (seen != Stage.OVER && !released) {
                Allotment now = gateway.callPatiently(new GatewayCall.KeepAllocation(id, seen));
                if (now.stage() != seen && !released) {
                    advance(seen, now, patience);
                    if (now.stage() == Stage.QUEUED && !quiet) {
                        status.show();
                    }
                }
                seen = now.stage();
            }
        } catch (CallException e) {
            if (!granted.completeExceptionally(e) && !released) {
                voice.insist("error: job " + id + " can no longer be kept: " + e.getMessage());
            }
        }
    }

    private void advance(Stage seen, Allotment now, long patience) {
        if (seen == Stage.GRANTED) {
            revoked.complete(now.job());
        } else if (now.stage() == Stage.GRANTED) {
            status.close();
            if (!granted.isDone()) {
                voice.granted(id, seen == Stage.QUEUED);
            }
            granted.complete(now);
        } else if (now.stage() == Stage.QUEUED) {
            voice.queued(id);
            var _ = granted.copy()
                    .orTimeout(patience, TimeUnit.SECONDS)
                    .whenComplete((_, _) -> refuse("error: Unable to allocate resources: " + BUSY));
        } else {
            refuse("error: Unable to allocate resources: " + now.job().message());
        }
    }

    /** Does nothing once the job has been granted. */
    private void refuse(String why) {
        granted.completeExceptionally(new CallException(CallException.Kind.INVALID, why));
    }

    /** Until the command takes the signals for its own program, one of them gives the job up. */
    private void abort() {
        refuse("Job aborted due to signal");
        if (!granted.isCompletedExceptionally()) {
            var _ = release(null);
        }
    }

    /**
     * Ends the job with this exit, or cancels it. Gives the job as it then stands, unless the cluster is out of reach.
     */
    public synchronized Optional<JobView> release(@Nullable Exit exit) {
        if (released) {
            return Optional.empty();
        }
        released = true;
        try {
            return Optional.of(gateway.call(new GatewayCall.ReleaseAllocation(id, exit)));
        } catch (CallException e) {
            voice.insist("warning: job " + id + " could not be released yet: " + e.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        var _ = release(null);
        will.close();
    }
}
