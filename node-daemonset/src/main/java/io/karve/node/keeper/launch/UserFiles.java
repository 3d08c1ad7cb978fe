package io.karve.node.keeper.launch;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Reads and writes a user's files through a process of that user's. */
public final class UserFiles {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int MISSING = 44;
    private static final int REFUSED = 45;

    /** For each user, since a read takes a process and memory that no job pays for. */
    private static final int READS_AT_ONCE = 4;

    private static final Map<Long, Semaphore> READS = new ConcurrentHashMap<>();

    private UserFiles() {}

    public static Bytes read(HostCall.ReadFile call) throws IOException {
        Semaphore turns = READS.computeIfAbsent(call.user().uid(), _ -> new Semaphore(READS_AT_ONCE, true));
        turns.acquireUninterruptibly();
        try {
            return readNow(call);
        } finally {
            turns.release();
        }
    }

    private static Bytes readNow(HostCall.ReadFile call) throws IOException {
        if (call.offset() < 0) {
            throw new InvalidInputException("an offset in a file cannot be negative");
        }
        String file = new UserPaths(Place.BESIDE_KEEPER, call.user(), call.workingDir()).resolve(call.path());
        var script = ShellScript.as(call.user())
                .line("[ -e %s ] || exit " + MISSING, file)
                .line("[ -f %s ] && [ -r %s ] || exit " + REFUSED, file, file)
                .line(
                        "exec dd if=%s skip=" + call.offset()
                                + " bs=1M count=1 iflag=skip_bytes,fullblock status=noxfer",
                        file);
        Errand reading = Errand.run(Place.BESIDE_KEEPER, script, PATIENCE, "reading " + file);
        if (reading.exit().isSuccess()) {
            return reading.output();
        }
        String user = call.user().name();
        throw switch (reading.exit().code()) {
            case MISSING ->
                new CallException(
                        CallException.Kind.NOT_FOUND, file + " does not exist, or " + user + " may not reach it");
            case REFUSED ->
                new CallException(
                        CallException.Kind.FORBIDDEN, file + " is not a plain file that " + user + " may read");
            default -> new CallException(CallException.Kind.INVALID, "cannot read " + file + ": " + reading.error());
        };
    }

    /** Adds a line to a job's error file, if that is a plain file. */
    public static Errand appendToErrors(Owner user, JobFiles files, String line) throws IOException {
        return append(user, new UserPaths(Place.BESIDE_KEEPER, user, files.workingDir()).resolve(files.error()), line);
    }

    /** The same for any file, by its absolute path. */
    public static Errand append(Owner user, String file, String line) throws IOException {
        var script = ShellScript.as(user)
                .line("line=%s; file=%s", line, file)
                .line("[ ! -f \"$file\" ] || printf '%s\\n' \"$line\" >>\"$file\"");
        return Errand.run(Place.BESIDE_KEEPER, script, PATIENCE, "writing to " + file);
    }
}
