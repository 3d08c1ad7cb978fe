package io.karve.operator.cron;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.crds.cron.CronJobSpec;
import io.karve.crds.cron.CronJobStatus;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.JobOwner;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounts.Memberships;
import io.karve.operator.agents.UnixUsers;
import io.karve.operator.election.Tenure;
import io.karve.operator.identity.Caller;
import io.karve.operator.jobs.ScheduledRuns;
import io.karve.operator.loop.Loop;
import io.karve.operator.rules.Judge;
import io.karve.operator.rules.Origin;
import io.karve.operator.site.Site;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.util.List;

/** Keeps each user's scrontab as one CronJob in the jobs namespace, so that an edit takes effect whole or not at all. */
public record CrontabCalls(
        Loop loop, Site site, UnixUsers users, Memberships memberships, KubernetesClient client, Tenure tenure) {
    public Object answer(Caller caller, GatewayCall.AboutCrontab<?> call) {
        try {
            return switch (call) {
                case GatewayCall.ReadCrontab read -> {
                    KarveCronJob stored = tableOf(ownerOf(caller, read.user())).get();
                    CronJobSpec.Table table =
                            stored == null ? null : stored.getSpec().scrontab();
                    CronJobStatus status = stored == null ? null : stored.getStatus();
                    yield new GatewayCall.CrontabText(
                            table == null ? null : table.text(), status == null ? null : status.message());
                }
                case GatewayCall.RemoveCrontab remove -> {
                    Resource<KarveCronJob> table = tableOf(ownerOf(caller, remove.user()));
                    tenure.require();
                    table.delete();
                    yield new Call.Done();
                }
                case GatewayCall.WriteCrontab write -> {
                    write(caller.requireUnixUser(), write.text());
                    yield new Call.Done();
                }
            };
        } catch (KubernetesClientException e) {
            throw new CallException(
                    CallException.Kind.UNAVAILABLE, "the table could not be read or stored: " + e.getMessage());
        }
    }

    private Owner ownerOf(Caller caller, String user) {
        if (user.isEmpty()
                || (!caller.admin() && caller.requireUnixUser().name().equals(user))) {
            return caller.requireUnixUser();
        }
        caller.requireAdmin("list or remove another user's scrontab");
        return users.find(user);
    }

    private static String nameOf(Owner owner) {
        return "scrontab-" + owner.uid();
    }

    private Resource<KarveCronJob> tableOf(Owner owner) {
        return client.resources(KarveCronJob.class)
                .inNamespace(site.jobsNamespace())
                .withName(nameOf(owner));
    }

    private void write(Owner owner, String text) {
        site.policy().requireMayRunJobs(owner);
        var table = new CronJobSpec.Table(new JobOwner(owner.name(), owner.uid(), owner.gid(), owner.group()), text);
        Judge judge = site.rules().judgeFor(() -> List.of(owner));
        for (Series series : Series.of(table, site)) {
            JobRequest asked = ScheduledRuns.requestOf(series.template());
            memberships.learn(owner, asked);
            InvalidInputException.at(
                    series.place(),
                    () -> loop.ask(() -> feasible(
                            owner, judge.rule(owner, asked, Origin.APPLIED).request())));
        }
        var resource = new KarveCronJob();
        resource.setMetadata(new ObjectMetaBuilder()
                .withNamespace(site.jobsNamespace())
                .withName(nameOf(owner))
                .build());
        resource.setSpec(CronJobSpec.of(table));
        tenure.require();
        client.resource(resource).createOr(NonDeletingOperation::update);
    }

    /** On the loop. */
    private Job feasible(Owner owner, JobRequest request) {
        var job = new Job(new JobId(0), owner, request, Loop.now(), true);
        loop.machine().lastingRefusal(job).ifPresent(refusal -> {
            throw new InvalidInputException(refusal);
        });
        return job;
    }
}
