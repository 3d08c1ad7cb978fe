package io.karve.operator.gateway;

import io.karve.core.cluster.Event;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.lease.Leases;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.agents.Agents;
import io.karve.operator.identity.Caller;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.Allotment;
import io.karve.protocol.gateway.Allotment.Stage;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.Visit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Interactive jobs, for the commands that hold them and those that look on. */
public final class Allocations {
    private static final Duration SWEEP = Duration.ofSeconds(30);
    /** For the scheduler's first word on a job, and for a released job's end to be stored. */
    private static final Duration MOMENT = Duration.ofSeconds(1);
    /** Nodes tell the operator nothing that it stores when they take a share, so the first one is asked. */
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);

    private final Loop loop;
    private final JobTable table;
    private final JobQueries queries;
    private final Agents agents;
    private final Leases leases = new Leases();

    public Allocations(Loop loop, JobTable table, JobQueries queries, Agents agents) {
        this.loop = loop;
        this.table = table;
        this.queries = queries;
        this.agents = agents;
        var _ = loop.after(SWEEP, this::sweep);
    }

    Object answer(Caller caller, GatewayCall.Interactive<?> call) {
        Predicate<Owner> reach = caller.reach();
        JobTable.Watched watched = queries.watch(call.id());
        if (!reach.test(watched.view().owner())) {
            throw new CallException(
                    CallException.Kind.FORBIDDEN, "Access/permission denied: job " + call.id() + " is another user's");
        }
        return switch (call) {
            case GatewayCall.KeepAllocation keep -> keep(watched, keep.seen());
            case GatewayCall.ReleaseAllocation release -> release(watched.view(), release.exit());
            case GatewayCall.VisitStep visit -> visit(caller, watched.view(), visit);
        };
    }

    private Allotment keep(JobTable.Watched first, Stage seen) {
        JobId id = first.view().id();
        requireInteractive(first.view());
        loop.execute(() -> leases.renew(id, Loop.now()));
        Instant deadline = Instant.now().plus(seen == Stage.NEW ? MOMENT : Call.LONGEST_WAIT);
        Duration pause = FIRST_PAUSE;
        for (var watched = first; ; watched = queries.watch(id)) {
            JobView job = watched.view();
            // An attempt that is cleared away before its grant may leave the job waiting again, or fail it with a
            // reason.
            Stage stage = job.phase() == Phase.COMPLETING && seen != Stage.GRANTED ? seen : stageOf(job);
            Duration left = Duration.between(Instant.now(), deadline);
            if (stage == Stage.GRANTED && seen != Stage.GRANTED) {
                Optional<Environment> variables = variables(job);
                if (variables.isPresent() || !left.isPositive()) {
                    return new Allotment(
                            variables.isPresent() ? stage : seen, job, variables.orElse(Environment.EMPTY));
                }
                pause = pause.multipliedBy(2);
                watched.awaitChange(Collections.min(List.of(pause, MOMENT)));
            } else if (left.isPositive() && (stage == seen || isUnseen(job, seen))) {
                watched.awaitChange(left);
            } else {
                return new Allotment(stage, job, Environment.EMPTY);
            }
        }
    }

    private static Stage stageOf(JobView job) {
        if (job.phase() == Phase.PENDING) {
            return Stage.QUEUED;
        }
        return job.phase() == Phase.COMPLETING || job.phase().isFinal() ? Stage.OVER : Stage.GRANTED;
    }

    /** A new job is not said to be queued before the scheduler has passed it over. */
    private static boolean isUnseen(JobView job, Stage seen) {
        return seen == Stage.NEW && job.phase() == Phase.PENDING && job.reason().equals(Reason.NONE.word());
    }

    private Optional<Environment> variables(JobView job) {
        try {
            return Optional.of(agents.ask(job.nodes().getFirst(), new HostCall.AwaitGrant(attempt(job)))
                    .variables());
        } catch (CallException e) {
            if (e.kind() == CallException.Kind.NOT_FOUND || e.kind() == CallException.Kind.UNAVAILABLE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private JobView release(JobView job, @Nullable Exit exit) {
        JobRequest request = requireInteractive(job);
        Stage stage = stageOf(job);
        if (stage == Stage.GRANTED && exit != null) {
            agents.ask(job.nodes().getFirst(), new HostCall.EndAllocation(attempt(job), exit));
        } else if (stage == Stage.QUEUED || (stage == Stage.GRANTED && request.attached())) {
            Loop.await(loop.ask(() -> abandon(job.id(), job.owner().uid())), "the job's end could not be stored yet");
        }
        if (stage == Stage.GRANTED && exit == null && !request.attached()) {
            return job;
        }
        // So that a command which follows finds the job's record.
        Instant deadline = Instant.now().plus(MOMENT);
        for (var now = queries.watch(job.id()); ; now = queries.watch(job.id())) {
            Duration left = Duration.between(Instant.now(), deadline);
            if (now.settled() || !left.isPositive()) {
                return now.view();
            }
            now.awaitChange(left);
        }
    }

    private Glimpse visit(Caller caller, JobView job, GatewayCall.VisitStep call) {
        if (!(call.visit() instanceof Visit.Look)
                && caller.requireUnixUser().uid() != job.owner().uid()) {
            throw new CallException(
                    CallException.Kind.FORBIDDEN, "only " + job.owner().name() + " may type into job " + job.id());
        }
        if (job.phase().isFinal() || !job.nodes().contains(call.node())) {
            throw new CallException(
                    CallException.Kind.NOT_FOUND, "job " + job.id() + " is not running on " + call.node());
        }
        return agents.ask(call.node(), new HostCall.VisitStep(attempt(job), call.step(), call.visit()));
    }

    private Attempt attempt(JobView job) {
        return loop.ask(() -> table.attempt(job.id()));
    }

    private static JobRequest requireInteractive(JobView job) {
        var options = new HashMap<>(job.options());
        // A view tells how its dependency stands, in words that a request does not have.
        options.remove(Field.DEPENDENCY.name());
        JobRequest request = JobRequest.fromMap(options);
        if (!request.interactive()) {
            throw new InvalidInputException("job " + job.id() + " has a script, so no command holds it");
        }
        return request;
    }

    private void sweep() {
        var _ = loop.after(SWEEP, this::sweep);
        Set<JobId> attached = table.live()
                .map(JobTable.Live::job)
                .filter(job -> job.request().attached())
                .map(job -> job.id())
                .collect(Collectors.toSet());
        for (JobId id : leases.lapsed(attached, Loop.now())) {
            var _ = abandon(id, null);
        }
    }

    /** With no uid it is the lease that has run out. */
    private CompletableFuture<Optional<String>> abandon(JobId id, @Nullable Long uid) {
        return loop.command(ticket -> new Event.ChangeJob(ticket, id, Event.JobChange.CANCEL, uid, false, ""));
    }
}
