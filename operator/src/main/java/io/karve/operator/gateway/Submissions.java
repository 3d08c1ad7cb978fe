package io.karve.operator.gateway;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Scheduler;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.core.job.Timetable;
import io.karve.crds.job.KarveJob;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounts.Memberships;
import io.karve.operator.identity.Caller;
import io.karve.operator.identity.Policy;
import io.karve.operator.jobs.Definition;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Jobs;
import io.karve.operator.jobs.QueueRoom;
import io.karve.operator.loop.Loop;
import io.karve.operator.rules.Judge;
import io.karve.operator.rules.Origin;
import io.karve.operator.rules.Ruling;
import io.karve.operator.site.Site;
import io.karve.operator.store.Counters;
import io.karve.operator.store.ResourceApi;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.link.CallException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns sbatch's call into one Job in the jobs namespace, however often it is repeated.
 *
 * @param underWay by name, those that were let in and are not stored yet; for the loop only
 */
public record Submissions(
        Loop loop,
        Site site,
        Jobs jobs,
        JobTable table,
        JobQueries queries,
        Counters counters,
        ResourceApi api,
        Memberships memberships,
        QueueRoom room,
        Map<String, Job> underWay) {
    private static final int LONGEST_HOST = 255;
    private static final int LONGEST_PATH = 4096;
    private static final int UNPROCESSABLE = 422;

    /** An API server that has not read its roles or admission rules yet forbids everything, in these words. */
    private static final Pattern STARTING = Pattern.compile("cannot \\w+ resource|not yet ready to handle request");

    GatewayCall.Submitted submit(Caller caller, GatewayCall.Submit call) {
        Texts.requireKey(call.key());
        Owner owner = caller.requireUnixUser();
        JobRequest asked = check(caller, owner, call.submission());
        String name = (asked.interactive() ? "interactive-" : "sbatch-") + owner.uid() + "-" + call.key();
        Judge judge = site.rules().judgeFor(() -> List.of(owner));
        Accepted accepted = loop.ask(() -> {
            Optional<JobId> earlier = table.idOf(site.jobsNamespace(), name);
            if (earlier.isPresent()) {
                return new Accepted(earlier, new Ruling(asked, List.of()));
            }
            underWay.remove(name);
            Ruling ruling = accept(judge, caller, owner, asked);
            underWay.put(name, unborn(owner, ruling.request()));
            return new Accepted(earlier, ruling);
        });
        JobRequest request = accepted.ruling().request();
        return new GatewayCall.Submitted(
                accepted.earlier().orElseGet(() -> create(name, owner, request, call.submission(), caller)),
                Stream.concat(accepted.ruling().overrides().stream(), site.warningsFor(request).stream())
                        .toList());
    }

    private record Accepted(Optional<JobId> earlier, Ruling ruling) {}

    /** On the loop. */
    private Ruling accept(Judge judge, Caller caller, Owner owner, JobRequest asked) {
        Ruling ruling = judge.rule(owner, asked, new Origin(caller.node(), false, caller.admin(), false));
        requireFeasible(unborn(owner, ruling.request()));
        return ruling;
    }

    private static Job unborn(Owner owner, JobRequest request) {
        return new Job(new JobId(0), owner, request, Loop.now(), false);
    }

    private JobId create(String name, Owner owner, JobRequest request, Submission submission, Caller caller) {
        try {
            var job = new KarveJob();
            job.setMetadata(new ObjectMetaBuilder()
                    .withNamespace(site.jobsNamespace())
                    .withName(name)
                    .build());
            job.setSpec(Definition.specOf(
                    submission, request, counters.nextJobId(request), owner, caller.node(), caller.tenant()));
            api.requireRoom(job, request);
            KarveJob stored = api.createOrGet(job);
            loop.execute(() -> {
                underWay.remove(name);
                jobs.feed().accept(stored);
            });
            return new JobId(
                    Objects.requireNonNull(stored.getSpec().submission()).jobId());
        } catch (KubernetesClientException e) {
            var kind = switch (e.getCode()) {
                case HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_ENTITY_TOO_LARGE, UNPROCESSABLE ->
                    CallException.Kind.INVALID;
                case HttpURLConnection.HTTP_FORBIDDEN ->
                    STARTING.matcher(String.valueOf(e.getMessage())).find()
                            ? CallException.Kind.UNAVAILABLE
                            : CallException.Kind.FORBIDDEN;
                default -> CallException.Kind.UNAVAILABLE;
            };
            throw new CallException(kind, "the job could not be stored: " + e.getMessage());
        } finally {
            loop.execute(() -> underWay.remove(name));
        }
    }

    GatewayCall.Forecast test(Caller caller, Submission submission) {
        Owner owner = caller.requireUnixUser();
        JobRequest asked = check(caller, owner, submission);
        Judge judge = site.rules().judgeFor(() -> List.of(owner));
        record Trial(JobRequest request, String partition) {}
        Trial trial = loop.ask(() -> {
            JobRequest accepted = accept(judge, caller, owner, asked).request();
            return new Trial(accepted, loop.machine().partitionOf(accepted));
        });
        Estimate estimate = Outlooks.plan(
                        loop, () -> Optional.of(loop.machine().forecast(owner, trial.request(), Loop.now())))
                .getOrDefault(Scheduler.IMAGINED, new Estimate(null, trial.partition(), List.of(), 0, false));
        Instant start = trial.request().dependency().isNone() ? estimate.start() : null;
        if (start != null) {
            start = new Timetable(trial.request(), Loop.now())
                    .begin()
                    .filter(start::isBefore)
                    .orElse(start);
        }
        return new GatewayCall.Forecast(start, estimate.partition(), estimate.nodes(), estimate.cpus());
    }

    private JobRequest check(Caller caller, Owner owner, Submission submission) {
        site.policy().requireMayRunJobs(owner);
        JobRequest request = JobRequest.fromMap(submission.options());
        for (Field<?> field : List.of(Field.ARRAY_TASK, Field.PART_SIZES)) {
            if (request.get(field).isPresent()) {
                throw new InvalidInputException(field + ": a job has no such field");
            }
        }
        if (!caller.admin()) {
            Policy.requireOrdinaryPriority(request);
        }
        request.dependency().terms().stream()
                .filter(Dependency.Term::isByName)
                .findFirst()
                .ifPresent(term -> {
                    throw new InvalidInputException("Job dependency problem: " + term.job()
                            + " is not a job id; only an applied Job can wait for another by name");
                });
        queries.requireIssued(request.dependency());
        Texts.requireLine("the submit host", submission.host(), LONGEST_HOST);
        String dir = submission.dir();
        if (dir != null && (!dir.startsWith("/") || dir.contains("\0") || dir.length() > LONGEST_PATH)) {
            throw new InvalidInputException(
                    "the submit folder must be an absolute path of at most " + LONGEST_PATH + " characters");
        }
        Texts.requireLine("the script's path", Objects.requireNonNullElse(submission.script(), ""), 2 * LONGEST_PATH);
        int length = submission.batch().script().length();
        Definition.requireKind(request, length > 0);
        if (length > JobScript.MAX_BYTES) {
            throw new InvalidInputException("the script may have at most " + (JobScript.MAX_BYTES >> 10) + " KiB");
        }
        Definition.requireArguments(submission.batch().args());
        memberships.learn(owner, request);
        return request;
    }

    private void requireFeasible(Job job) {
        Timetable.of(job)
                .objection(Loop.now())
                .or(() -> room.refusal(job.owner(), underWay.values()))
                .or(() -> loop.machine().refusal(job, underWay.values()))
                .ifPresent(refusal -> {
                    throw new InvalidInputException(refusal);
                });
    }
}
