package io.karve.operator.cron;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.core.cron.Recurrence;
import io.karve.crds.cron.CronJobSpec;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.JobSpec;
import io.karve.crds.job.KarveJob;
import io.karve.jobspec.cron.CronSchedule;
import io.karve.jobspec.cron.Crontab;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.jobs.ScheduledRuns;
import io.karve.operator.jobs.Tick;
import io.karve.operator.site.Site;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One schedule and the Job that it makes. A CronJob has one, or for a scrontab one for each entry.
 *
 * @param key another key starts afresh, and owes no tick of the past
 * @param place what a message calls it
 * @param user a scrontab's
 */
record Series(String key, String place, Recurrence recurrence, JobSpec template, Tick.@Nullable User user) {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final int KEY_LENGTH = 8;

    /** Refuses a spec that could make no Job. */
    static List<Series> of(KarveCronJob resource, Site site) {
        Flaws.requireWholeSpec(resource);
        CronJobSpec spec = resource.getSpec();
        if (site.jobsNamespace().equals(resource.getMetadata().getNamespace()) && spec.scrontab() != null) {
            return of(spec.scrontab(), site);
        }
        if (spec.scrontab() != null || spec.schedule() == null || spec.jobTemplate() == null) {
            throw new InvalidInputException(
                    "spec.scrontab is for the gateway to fill in; give schedule and jobTemplate");
        }
        String text = spec.schedule();
        JobSpec template = spec.jobTemplate().spec();
        var _ = InvalidInputException.at("jobTemplate", () -> ScheduledRuns.requestOf(template));
        var recurrence = new Recurrence(
                InvalidInputException.at("schedule", () -> CronSchedule.parse(text)),
                spec.timeZone() == null ? site.timeZone() : CronSchedule.zone(spec.timeZone()),
                Recurrence.Overlap.valueOf(spec.concurrencyPolicy().name().toUpperCase(Locale.ROOT)),
                spec.startingDeadlineSeconds() == null ? null : Duration.ofSeconds(spec.startingDeadlineSeconds()));
        return List.of(new Series(keyOf(recurrence, ""), "The run", recurrence, template, null));
    }

    /** An entry keeps its key wherever in the table it is moved. */
    static List<Series> of(CronJobSpec.Table table, Site site) {
        var seen = new HashMap<String, Integer>();
        var all = new ArrayList<Series>();
        for (Crontab.Entry entry : Crontab.parse(table.text())) {
            var recurrence = new Recurrence(
                    entry.schedule(),
                    Objects.requireNonNullElse(entry.zone(), site.timeZone()),
                    Recurrence.Overlap.FORBID,
                    null);
            JobSpec template = JSON.convertValue(
                    Map.of(
                            "script",
                            entry.script(),
                            "name",
                            entry.name(),
                            "env",
                            entry.variables(),
                            "ttlSecondsAfterFinished",
                            site.spec().timeouts().finishedJobSeconds()),
                    JobSpec.class);
            var _ = InvalidInputException.at(entry.place(), () -> ScheduledRuns.requestOf(template));
            int repeat = seen.merge(keyOf(recurrence, entry.script()), 1, Integer::sum);
            all.add(new Series(
                    keyOf(recurrence, repeat + entry.script()),
                    entry.place(),
                    recurrence,
                    template,
                    new Tick.User(table.owner().name(), table.owner().uid())));
        }
        return all;
    }

    private static String keyOf(Recurrence recurrence, String more) {
        CronSchedule when = recurrence.schedule();
        String all = List.of(
                        when.minutes(),
                        when.hours(),
                        when.days(),
                        when.months(),
                        when.weekdays(),
                        when.eitherDay(),
                        recurrence.zone(),
                        more)
                .toString();
        return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().substring(0, KEY_LENGTH);
    }

    /** A CronJob's runs are all of one series, whatever its schedule was then. */
    boolean has(ScheduledRuns.Run run) {
        return user == null || run.tick().entry().equals(key);
    }

    /** A scrontab owns no Job, since its runs go on when it is removed. */
    KarveJob jobFor(Ref cronJob, Instant tick) {
        ObjectMetaBuilder metadata =
                new Tick(cronJob.name(), key, tick, user).metadata().withNamespace(cronJob.namespace());
        if (user == null) {
            metadata.addToOwnerReferences(new OwnerReferenceBuilder()
                    .withApiVersion(cronJob.apiVersion())
                    .withKind(cronJob.kind())
                    .withName(cronJob.name())
                    .withUid(cronJob.uid())
                    .withController(true)
                    .build());
        }
        var job = new KarveJob();
        job.setMetadata(metadata.build());
        job.setSpec(template);
        return job;
    }
}
