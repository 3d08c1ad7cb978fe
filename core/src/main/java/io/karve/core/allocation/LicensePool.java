package io.karve.core.allocation;

import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The ledger of the cluster's licences: who holds which, and until when. */
public final class LicensePool {
    /** The time is a plan's. */
    public record Held(Licenses licenses, long until) {}

    private final Map<JobId, Held> holders = new LinkedHashMap<>();
    private final Map<String, Long> used = new HashMap<>();
    private final Supplier<Licenses> totals;
    private final Runnable onRoom;

    LicensePool(Supplier<Licenses> totals, Runnable onRoom) {
        this.totals = totals;
        this.onRoom = onRoom;
    }

    public Licenses totals() {
        return totals.get();
    }

    public Map<JobId, Held> holders() {
        return Collections.unmodifiableMap(holders);
    }

    public long used(String name) {
        return used.getOrDefault(name, 0L);
    }

    /** Below zero while jobs hold more than a count that was lowered. */
    public long free(String name) {
        return totals().of(name) - used(name);
    }

    /** The names of which too few are free now. */
    public List<String> lacking(Licenses wanted) {
        return wanted.counts().keySet().stream()
                .filter(name -> free(name) < wanted.of(name))
                .toList();
    }

    public Optional<Why> whyWaiting(Licenses wanted) {
        return Optional.of(wanted)
                .filter(some -> !some.isEmpty())
                .map(this::lacking)
                .filter(names -> !names.isEmpty())
                .map(names -> new Why(
                        Reason.LICENSES,
                        "Too few licences of " + String.join(" and ", names)
                                + " are free. See scontrol show licenses."));
    }

    /** A second call for the job changes only the time. */
    public void hold(JobId job, Licenses licenses, long until) {
        if (!licenses.isEmpty() && holders.put(job, new Held(licenses, until)) == null) {
            count(licenses, 1);
        }
    }

    public void release(JobId job) {
        Held held = holders.remove(job);
        if (held != null) {
            count(held.licenses(), -1);
            onRoom.run();
        }
    }

    private void count(Licenses licenses, long sign) {
        licenses.counts().forEach((name, count) -> used.merge(name, sign * count, Long::sum));
    }

    /** Notes that a job is being stopped, and so gives them back earlier than its limit says. */
    public void expectBy(JobId job, Instant time) {
        holders.computeIfPresent(
                job, (_, held) -> new Held(held.licenses(), Math.min(held.until(), time.toEpochMilli())));
    }

    /** Present if they could not be had even if no job held any. */
    Optional<Why> refusal(Licenses wanted) {
        return wanted.counts().keySet().stream()
                .filter(name -> wanted.of(name) > totals().of(name))
                .findFirst()
                .map(name -> new Why(
                        Reason.BAD_CONSTRAINTS, "Invalid license specification: " + problem(name, wanted.of(name))));
    }

    private String problem(String name, int count) {
        if (totals().counts().containsKey(name)) {
            return name + ":" + count + " is more than the cluster has (most: " + totals().of(name) + ")";
        }
        return "there is no licence " + name
                + (totals().isEmpty() ? "; an admin must add it to the Cluster" : "; the cluster has " + totals());
    }
}
