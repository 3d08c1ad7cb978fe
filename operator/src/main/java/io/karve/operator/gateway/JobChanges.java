package io.karve.operator.gateway;

import io.karve.core.cluster.Event;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import io.karve.operator.accounts.Memberships;
import io.karve.operator.identity.Caller;
import io.karve.operator.identity.Policy;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.operator.rules.SubmitRules;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Changes to jobs, for a job's owner and for admins. */
public record JobChanges(Loop loop, JobTable table, JobQueries queries, SubmitRules rules, Memberships memberships) {
    /** The machine's answers to come, and the named jobs that never reached it. */
    private record Round(
            Map<JobId, CompletableFuture<Optional<String>>> answers, List<JobId> forbidden, List<JobId> unknown) {}

    GatewayCall.Changed apply(Caller caller, GatewayCall.ChangeJobs call) {
        Texts.requireKey(call.key());
        JobRequest asked = requireAllowed(caller, call);
        Predicate<Owner> reach = caller.reach();
        if (asked.get(Field.RESERVATION).isPresent()) {
            loop.ask(() -> ownersIn(call, reach)).stream().distinct().forEach(owner -> memberships.learn(owner, asked));
        }
        Long uid = caller.uidIfKnown().orElse(null);
        Function<Job, JobRequest> vetting = call.change() == GatewayCall.JobChange.UPDATE
                ? new RuledUpdate(
                        rules.judgeFor(() -> loop.ask(() -> ownersIn(call, reach))),
                        table,
                        caller.admin(),
                        call.fields())::vet
                : Job::request;
        Round round = loop.ask(() -> begin(call, reach, uid, caller.admin(), vetting));
        Loop.await(
                CompletableFuture.allOf(round.answers().values().toArray(CompletableFuture<?>[]::new)),
                "the change could not be stored yet");

        var failures = new ArrayList<GatewayCall.Unchanged>();
        round.forbidden()
                .forEach(id ->
                        failures.add(new GatewayCall.Unchanged(id, anothersJob().problem())));
        Set<JobId> over =
                call.change() == GatewayCall.JobChange.CANCEL ? queries.recordedAmong(round.unknown()) : Set.of();
        round.unknown().stream()
                .filter(id -> !over.contains(id))
                .forEach(id -> failures.add(
                        new GatewayCall.Unchanged(id, JobQueries.noSuchJob().problem())));
        round.answers()
                .forEach((id, answer) -> answer.join()
                        .ifPresent(refusal -> failures.add(failure(id, CallException.Kind.INVALID, refusal))));
        failures.sort(Comparator.comparing(GatewayCall.Unchanged::id));
        return new GatewayCall.Changed(failures);
    }

    static CallException anothersJob() {
        return new CallException(CallException.Kind.FORBIDDEN, "Access/permission denied: the job is another user's");
    }

    /** Returns the fields that an update gives outright. */
    private JobRequest requireAllowed(Caller caller, GatewayCall.ChangeJobs call) {
        if (call.change() == GatewayCall.JobChange.SUSPEND || call.change() == GatewayCall.JobChange.RESUME) {
            caller.requireAdmin("suspend and resume jobs");
        }
        var fields = new HashMap<>(call.fields());
        fields.remove(Field.TIME_LIMIT.name());
        Optional.ofNullable(fields.remove(JobRequest.ARRAY_THROTTLE))
                .ifPresent(most -> Numbers.parse(most, 0, ArraySpec.MOST_TASKS));
        JobRequest asked = JobRequest.EMPTY.changed(fields);
        if (!caller.admin()) {
            Policy.requireOrdinaryPriority(asked);
        }
        queries.requireIssued(asked.dependency());
        return asked;
    }

    private List<Owner> ownersIn(GatewayCall.ChangeJobs call, Predicate<Owner> reach) {
        return Targets.of(table, call.filter()).found().stream()
                .map(target -> target.job().owner())
                .filter(reach)
                .toList();
    }

    private Round begin(
            GatewayCall.ChangeJobs call,
            Predicate<Owner> reach,
            @Nullable Long uid,
            boolean admin,
            Function<Job, JobRequest> vetting) {
        List<JobId> named = call.filter().ids();
        boolean asOwner = call.change() == GatewayCall.JobChange.USER_HOLD;
        var change = asOwner
                ? Event.JobChange.HOLD
                : Event.JobChange.valueOf(call.change().name());
        Targets targets = Targets.of(table, call.filter());
        var round = new Round(new HashMap<>(), new ArrayList<>(), targets.unknown());
        for (Targets.Target target : targets.found()) {
            JobView job = target.job();
            if (reach.test(job.owner())) {
                round.answers()
                        .put(
                                job.id(),
                                loop.command(ticket -> target.event(new Event.ChangeJob(
                                        ticket,
                                        job.id(),
                                        change,
                                        uid,
                                        admin && !asOwner,
                                        call.key(),
                                        call.fields(),
                                        vetting))));
            } else if (!named.isEmpty()) {
                round.forbidden().add(job.id());
            }
        }
        return round;
    }

    private static GatewayCall.Unchanged failure(JobId id, CallException.Kind kind, String message) {
        return new GatewayCall.Unchanged(id, new CallException.Problem(kind, message));
    }
}
