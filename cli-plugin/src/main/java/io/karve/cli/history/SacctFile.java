package io.karve.cli.history;

import io.karve.core.job.Meter;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.JobRecord;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a file of any length, and holds one job at a time. */
public final class SacctFile {
    public static final String COMMAND =
            "SLURM_TIME_FORMAT=%s sacct -a -D -P --noconvert -S 2000-01-01 -o JobID,JobIDRaw,Cluster,User,UID,Group,GID,"
                    + "Account,QOS,Partition,Submit,Start,End,Suspended,State,ExitCode,Timelimit,AllocTRES,ReqTRES,NodeList,NTasks,UserCPU,SystemCPU,"
                    + "MaxRSS,MaxRSSNode,WorkDir,JobName";
    /** Of a job with its steps, so that one call can carry it. */
    public static final int HEAVIEST = 2 << 20;

    /** About the bytes that a record or a step takes in a call, besides its texts. */
    private static final int OWN_WEIGHT = 800;

    public interface Listener {
        /** An ended job with its steps, and about how many bytes it takes. */
        void job(JobRecord record, int weight);

        /** A line that cannot be used. The steps of such a job are passed over. */
        void fault(long line, String why);
    }

    /**
     * What a file held.
     *
     * @param unended jobs that still wait or run
     * @param surplusSteps those that would have made their job too heavy
     * @param lacking columns without which jobs are charged or shown less well
     */
    public record Totals(long jobs, long faults, long unended, long surplusSteps, List<String> lacking) {}

    private final Records records;
    private final Listener listener;
    private final List<JobRecord.Step> steps = new ArrayList<>();
    private @Nullable Header header;
    private String headerLine = "";
    private String cluster = "";
    private String lastId = "";
    private @Nullable JobRecord open;
    private int weight;
    private long number;
    private long jobs;
    private long faults;
    private long unended;
    private long surplusSteps;

    private SacctFile(Records records, Listener listener) {
        this.records = records;
        this.listener = listener;
    }

    public static Totals read(InputStream bytes, Records records, Listener listener) throws IOException {
        var file = new SacctFile(records, listener);
        try {
            Lines.each(bytes, file::take);
        } catch (Cells.ZoneNeeded _) {
            throw new InvalidInputException(
                    "its times are local; name the zone in which sacct ran, as in --time-zone=Europe/Oslo");
        }
        file.close();
        Header columns = file.header;
        if (columns == null) {
            throw new InvalidInputException("it is empty; make it with: " + COMMAND);
        }
        List<String> lacking = Stream.of("Account", "Partition", "AllocTRES", "Timelimit")
                .filter(column -> !columns.has(column) && !columns.has(column + "Raw"))
                .toList();
        return new Totals(file.jobs, file.faults, file.unended, file.surplusSteps, lacking);
    }

    private void take(String line, long at) {
        number = at;
        if (line.isBlank() || line.equals(headerLine)) {
            return;
        }
        if (header == null) {
            header = InvalidInputException.at("line " + number, () -> new Header(line));
            headerLine = line;
            return;
        }
        try {
            take(header.row(line), line.length());
        } catch (InvalidInputException e) {
            faults++;
            listener.fault(number, Controls.masked(String.valueOf(e.getMessage())));
        }
    }

    private void take(Row row, int length) {
        String[] id = row.text("JobID", "JobIDRaw").split("\\.", 2);
        if (id.length == 1) {
            close();
            lastId = id[0];
            requireOneCluster(row.text("Cluster"));
            Optional<JobRecord> job = records.job(row);
            unended += job.isEmpty() ? 1 : 0;
            weight = job.map(record -> weigh(length, record.job().nodes())).orElse(0);
            if (weight > HEAVIEST) {
                throw new InvalidInputException("its NodeList is too long");
            }
            open = job.orElse(null);
        } else if (!id[0].equals(lastId)) {
            throw new InvalidInputException("a step must follow its job");
        } else if (open != null) {
            JobRecord.Step step = records.step(row, id[1], open.job());
            int more = weigh(length, step.nodes());
            if (weight + more > HEAVIEST) {
                surplusSteps++;
            } else {
                weight += more;
                steps.add(step);
            }
        }
    }

    private static int weigh(int length, List<String> nodes) {
        return OWN_WEIGHT
                + length
                + nodes.stream().mapToInt(node -> node.length() + 3).sum();
    }

    private void requireOneCluster(String name) {
        cluster = cluster.isEmpty() ? name : cluster;
        if (!name.isEmpty() && !name.equals(cluster)) {
            throw new InvalidInputException(
                    "it is of another cluster than the first job, and their ids would mix; import each with a --series of its own");
        }
    }

    /** Slurm has a peak of memory only for steps. */
    private void close() {
        JobRecord job = open;
        if (job == null) {
            return;
        }
        var figures = new HashMap<>(job.usage().figures());
        steps.stream()
                .flatMap(step -> step.usage().of(Meter.PEAK_MEMORY).stream())
                .max(Comparator.comparingLong(Usage.Figure::most))
                .ifPresent(peak -> figures.put(Meter.PEAK_MEMORY, peak));
        var whole = new JobRecord(job.job(), new Usage(figures), List.copyOf(steps));
        open = null;
        steps.clear();
        jobs++;
        listener.job(whole, weight);
    }
}
