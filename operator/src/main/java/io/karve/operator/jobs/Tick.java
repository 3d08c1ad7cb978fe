package io.karve.operator.jobs;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.karve.crds.job.KarveJob;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a Job that was made on a schedule is the run of. The Job's metadata says so.
 *
 * @param entry the key of the schedule, of which a scrontab has several
 * @param user whom it runs as; this counts in the jobs namespace only
 */
public record Tick(
        String cronJob,
        String entry,
        Instant time,
        @Nullable User user) {
    private static final String CRON_JOB = "karve.io/cronjob";
    private static final String ENTRY = "karve.io/schedule";
    private static final String TIME = "karve.io/scheduled-for";
    private static final String USER = "karve.io/user";

    public record User(String name, long uid) {}

    /** Empty also where someone has spoilt the marks. */
    static Optional<Tick> of(KarveJob job, String jobsNamespace) {
        ObjectMeta metadata = job.getMetadata();
        String cronJob = metadata.getLabels().get(CRON_JOB);
        if (cronJob == null) {
            return Optional.empty();
        }
        Map<String, String> notes = metadata.getAnnotations();
        try {
            String[] user = notes.getOrDefault(USER, "").split(":", 2);
            return Optional.of(new Tick(
                    cronJob,
                    notes.getOrDefault(ENTRY, ""),
                    Instant.parse(notes.getOrDefault(TIME, "")),
                    user.length == 2 && jobsNamespace.equals(metadata.getNamespace())
                            ? new User(user[1], Long.parseLong(user[0]))
                            : null));
        } catch (DateTimeException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    /** The name is the same whoever makes the Job, and whenever. */
    public ObjectMetaBuilder metadata() {
        return new ObjectMetaBuilder()
                .withName(cronJob + (user == null ? "" : "-" + entry) + "-" + time.getEpochSecond() / 60)
                .addToLabels(CRON_JOB, cronJob)
                .addToAnnotations(ENTRY, entry)
                .addToAnnotations(TIME, time.toString())
                .addToAnnotations(user == null ? Map.of() : Map.of(USER, user.uid() + ":" + user.name()));
    }
}
