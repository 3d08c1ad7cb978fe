package io.karve.protocol.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.launch.JobFiles;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Waiting jobs that are no arrays, with only what squeue's usual columns show. A row is a few numbers, so that tens of
 * thousands pass through each program on the way without being taken apart.
 *
 * @param texts the partitions and reasons that the rows refer to by their place, as they do to the owners
 * @param names those of the jobs, one after another; a row has the length of its own
 */
public record BriefJobs(List<String> texts, List<Owner> owners, Bytes names, Bytes rows) {
    private static final int BYTES_PER_ROW = 4 * Long.BYTES + 6 * Integer.BYTES;
    private static final JobFiles NO_FILES = new JobFiles("", "", "", "", false);

    /** All that is kept of a job. */
    public record Row(
            JobId id,
            String name,
            Owner owner,
            String partition,
            String reason,
            long priority,
            int nodes,
            int cpus,
            TimeLimit timeLimit,
            Instant submitted) {
        /** With the rest left empty. */
        public JobView view() {
            return new JobView(
                    id,
                    "",
                    name,
                    owner,
                    partition,
                    Phase.PENDING,
                    reason,
                    "",
                    priority,
                    Map.of(),
                    new JobView.Size(nodes, 0, cpus, Memory.NONE, 0, Price.NONE),
                    timeLimit,
                    new JobView.Times(submitted, null, null),
                    List.of(),
                    null,
                    null,
                    null,
                    0,
                    NO_FILES,
                    "");
        }
    }

    public static BriefJobs of(List<Row> jobs) {
        var names = new StringBuilder();
        var texts = new Places<String>();
        var owners = new Places<Owner>();
        var rows = ByteBuffer.allocate(jobs.size() * BYTES_PER_ROW);
        for (Row job : jobs) {
            names.append(job.name());
            rows.putLong(job.id().value())
                    .putInt(job.name().length())
                    .putInt(owners.of(job.owner()))
                    .putInt(texts.of(job.partition()))
                    .putInt(texts.of(job.reason()))
                    .putLong(job.priority())
                    .putInt(job.nodes())
                    .putInt(job.cpus())
                    .putLong(job.timeLimit().seconds())
                    .putLong(job.submitted().toEpochMilli());
        }
        return new BriefJobs(texts.values, owners.values, Bytes.of(names.toString()), new Bytes(rows.array()));
    }

    public List<JobView> views() {
        var jobs = new ArrayList<JobView>(rows.length() / BYTES_PER_ROW);
        var allNames = UTF_8.decode(ByteBuffer.wrap(names.array()));
        for (var in = ByteBuffer.wrap(rows.array()); in.hasRemaining(); ) {
            jobs.add(new Row(
                            new JobId(in.getLong()),
                            take(allNames, in.getInt()),
                            owners.get(in.getInt()),
                            texts.get(in.getInt()),
                            texts.get(in.getInt()),
                            in.getLong(),
                            in.getInt(),
                            in.getInt(),
                            new TimeLimit(in.getLong()),
                            Instant.ofEpochMilli(in.getLong()))
                    .view());
        }
        return jobs;
    }

    private static String take(CharBuffer text, int length) {
        var part = new char[length];
        text.get(part);
        return new String(part);
    }

    private static final class Places<T> {
        final List<T> values = new ArrayList<>();
        private final Map<T, Integer> places = new HashMap<>();

        int of(T value) {
            Integer known = places.get(value);
            if (known != null) {
                return known;
            }
            places.put(value, values.size());
            values.add(value);
            return values.size() - 1;
        }
    }
}
