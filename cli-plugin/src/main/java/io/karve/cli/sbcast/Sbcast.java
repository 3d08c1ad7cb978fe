package io.karve.cli.sbcast;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.queue.NamedJob;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.srun.Srun;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Copies a file to each node of a job, by a step whose one task on each node reads it from its input. */
public final class Sbcast extends PlainCommand {
    private static final Flag FORCE = Flag.of("-f, --force", "replace a file that exists");
    private static final Flag PRESERVE = Flag.of("-p, --preserve", "keep the times of the last change and access");
    private static final Flag JOB = Flag.of("-j, --jobid=JOB", "the job; by default the one that this runs in");
    private static final Options OPTIONS = new Options(
            "sbcast [OPTION...] SOURCE DESTINATION",
            Map.of("SBCAST_FORCE", FORCE, "SBCAST_PRESERVE", PRESERVE, "SLURM_JOB_ID", JOB),
            FORCE,
            PRESERVE,
            JOB,
            Flag.refused("-C, --compress[=LIBRARY]", "compress the file yourself, and unpack it with srun"),
            Flag.refused("-F, --fanout=NUMBER", "the file spreads as a step's input does"),
            Flag.refused("-s, --size=SIZE", "the file spreads as a step's input does"),
            Flag.refused("-t, --timeout=SECONDS", "use timeout(1)"),
            Flag.refused("-v, --verbose", "a failure names its node and its cause"),
            Flag.refused("--send-libs[=YES]", "send each library, or an archive of them"),
            Flag.refused("--exclude=PATHS", "no libraries are sent"));

    private static final String PRELUDE = """
            PATH=/usr/bin:/bin:$PATH; file=$1
            fail() { printf 'sbcast: error: %s: %s: %s\\n' "$SLURMD_NODENAME" "$file" "${1##*: }" >&2; exit 1; }
            [ ! -d "$file" ] || fail 'Is a directory; end it with / to copy into it'
            """;

    /** A step of its own, since nodes that share the folder would otherwise find each other's copies in the way. */
    private static final String LOOK = PRELUDE + """
            [ ! -e "$file" ] && [ ! -L "$file" ] || fail 'File exists; -f replaces it'
            """;

    /** The copy gets its name only when it is whole. */
    private static final String RECEIVE = PRELUDE + """
            try() { said=$("$@" 2>&1) || fail "$said"; }
            take() { cat >"$part"; }
            [ -f "$file" ] || [ ! -e "$file" ] || fail 'Not a regular file'
            part=$(mktemp -- "${file%/*}/.sbcast.XXXXXXXX" 2>&1) || fail "$part"
            trap 'rm -f -- "$part"' EXIT
            trap 'exit 1' HUP INT TERM
            try take
            [ "$(wc -c <"$part")" -eq "$2" ] || fail 'the source changed or failed while it was read'
            try chmod "$3" -- "$part"
            [ $# -lt 5 ] || { try touch -m -d "$4" -- "$part"; try touch -a -d "$5" -- "$part"; }
            try mv -fT -- "$part" "$file"
            trap - EXIT
            """;

    public Sbcast() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        if (line.operands().size() != 2) {
            throw new InvalidInputException("name a file, and where it is to go on each node");
        }
        String named = line.last(JOB, Function.identity())
                .orElseThrow(() -> new InvalidInputException("this is not inside a job; name one with -j"));
        var source = Source.at(line.operands().getFirst(), caller);
        JobView job = NamedJob.unended(NamedJob.find(named, gateway), gateway);
        if (job.nodes().isEmpty()) {
            throw new InvalidInputException("job " + job.id() + " has not started");
        }
        String file = destination(line.operands().getLast(), source);
        if (!line.has(FORCE) && Srun.step(step(job, file, "none", LOOK), caller, gateway) != 0) {
            return 1;
        }
        List<String> copy = step(job, file, source.pattern(), RECEIVE);
        copy.addAll(List.of(
                Long.toString(source.facts().size()),
                Integer.toOctalString(source.facts().permissions())));
        if (line.has(PRESERVE)) {
            copy.addAll(List.of(
                    source.facts().changed().toString(),
                    source.facts().accessed().toString()));
        }
        return Srun.step(copy, caller, gateway) == 0 ? 0 : 1;
    }

    private static String destination(String typed, Source source) {
        String path = typed.startsWith("/") ? typed : "./" + typed;
        return path.endsWith("/") ? path + source.path().getFileName() : path;
    }

    private static List<String> step(JobView job, String file, String input, String script) {
        int nodes = job.nodes().size();
        var words = new ArrayList<>(List.of(
                "--jobid=" + job.id(),
                "--job-name=sbcast",
                "--overlap",
                "--nodes=" + nodes,
                "--ntasks=" + nodes,
                "--ntasks-per-node=1",
                "--cpus-per-task=1",
                "--input=" + input));
        if (file.startsWith("/")) {
            words.add("--chdir=/");
        }
        words.addAll(List.of("/bin/sh", "-c", script, "sbcast", file));
        return words;
    }
}
