package io.karve.cli.simulate;

import io.karve.cli.history.Lines;
import io.karve.core.job.Association;
import io.karve.core.replay.Logged;
import io.karve.core.replay.Trace;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads the Standard Workload Format of the Parallel Workloads Archive, plain or gzipped. */
final class Swf {
    private static final int FIELDS = 18;
    private static final Pattern MAX_PROCS = Pattern.compile("(?i);\\s*MaxProcs\\s*:\\s*(.*)");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,11}(\\.\\d*)?");

    /** The longest time limit that a job can ask for. */
    private static final long MOST_SECONDS = 10L * 365 * 86_400;

    private final List<Logged> jobs = new ArrayList<>();
    private final Map<Long, String> users = new HashMap<>();
    private @Nullable String maxProcs;

    private Swf() {}

    static Trace read(InputStream file, Optional<Integer> procs) throws IOException {
        var swf = new Swf();
        try {
            Lines.each(unzipped(file), (line, number) -> {
                try {
                    swf.take(line.strip());
                } catch (InvalidInputException e) {
                    throw new InvalidInputException("line " + number + ": " + e.getMessage());
                }
            });
        } catch (EOFException | ZipException _) {
            throw new InvalidInputException("its gzip data is damaged or cut short; fetch it again");
        }
        return Trace.of(procs.orElseGet(swf::machine), swf.jobs);
    }

    private static InputStream unzipped(InputStream file) throws IOException {
        var stream = new BufferedInputStream(file);
        stream.mark(2);
        boolean zipped = (stream.read() | stream.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
        stream.reset();
        return zipped ? new GZIPInputStream(stream) : stream;
    }

    private int machine() {
        String stated = maxProcs;
        if (stated == null) {
            throw new InvalidInputException("it has no line \"; MaxProcs: N\"; give the machine's size with --procs");
        }
        try {
            return Numbers.parse(stated, 1, Trace.MOST_PROCS);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("MaxProcs: " + e.getMessage() + "; give the machine's size with --procs");
        }
    }

    private void take(String line) {
        if (line.startsWith(";")) {
            Matcher header = MAX_PROCS.matcher(line);
            if (maxProcs == null && header.matches()) {
                maxProcs = header.group(1);
            }
        } else if (!line.isEmpty()) {
            if (jobs.size() == Trace.MOST_JOBS) {
                throw new InvalidInputException("a log may have at most " + Trace.MOST_JOBS + " jobs; split it");
            }
            jobs.add(job(Collections.list(new StringTokenizer(line))));
        }
    }

    private Logged job(List<Object> fields) {
        if (fields.size() != FIELDS) {
            throw new InvalidInputException("a job of the Standard Workload Format is " + FIELDS
                    + " numbers between spaces, in UTF-8, and this has " + fields.size() + "; a comment begins with ;");
        }
        long submitted = field(fields, 2, "submit time");
        long ran = field(fields, 4, "run time");
        long requested = field(fields, 9, "requested time");
        long limit = Math.max(1, requested > 0 ? requested : ran);
        long wanted = field(fields, 8, "requested processors");
        long procs = wanted > 0 ? wanted : field(fields, 5, "allocated processors");
        if (submitted < 0) {
            throw new InvalidInputException("the job has no submit time (field 2); remove it");
        }
        return new Logged(
                field(fields, 1, "job number"),
                submitted,
                ran,
                new TimeLimit(Math.min(limit, MOST_SECONDS)),
                Math.clamp(procs, 0, Integer.MAX_VALUE),
                users.computeIfAbsent(field(fields, 12, "user"), user -> Long.toString(user)),
                Association.NONE);
    }

    private static long field(List<Object> fields, int position, String meaning) {
        String text = fields.get(position - 1).toString();
        if (!NUMBER.matcher(text).matches()) {
            throw new InvalidInputException("the " + meaning + " (field " + position + ") is \"" + Controls.masked(text)
                    + "\"; it must be a number of at most 11 digits, or -1 if unknown");
        }
        return Math.round(Double.parseDouble(text));
    }
}
