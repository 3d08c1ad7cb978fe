package io.karve.node.keeper.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.dialects.JobDescription;
import io.karve.node.dialects.JobDescriptions;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.linux.Spawner;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Starts jobs' scripts, from copies in a folder that users can pass through but not list. */
public final class BatchLauncher {
    /** The journal says that it was launched, so it must go on if the keeper has died. No handler outlasts the exec. */
    private static final String UNHEARD = "trap : PIPE; ";

    // What the user's stage writes before any message, and in place of one when only the exec is left.
    private static final char DROPPED = 1;
    private static final char STARTED = 0;
    private static final Pattern INTERPRETER = Pattern.compile("#![ \\t]*([^ \\t\\n\\x00]*)");
    // The kernel reads no further.
    private static final int FIRST_LINE_BYTES = 256;

    private final Path scripts;
    private final CommandPath commands;
    private final NodeFiles nodeFiles;
    private final CheckpointSetups checkpoints;

    public BatchLauncher(Path scripts, CommandPath commands) throws IOException {
        this.scripts = Files.createDirectories(scripts);
        this.commands = commands;
        nodeFiles = new NodeFiles(scripts);
        checkpoints = new CheckpointSetups(scripts);
        Files.setPosixFilePermissions(scripts, PosixFilePermissions.fromString("rwx--x--x"));
    }

    /**
     * Returns once the script is about to run its first instruction.
     *
     * @throws InvalidInputException if it cannot through the job's fault
     * @throws IOException if it cannot through the node's
     */
    public Child start(Place place, Launch launch, Batch batch, @Nullable Container container) throws IOException {
        return awaitStart(
                Running.start(place, stage(ShellScript.as(launch.owner()), place, launch, batch, container), false),
                place,
                launch.owner());
    }

    /** Goes as far as it can before any path of the user's is touched. Not for a login environment, which runs their profile. */
    public Poised poise(Place place, Launch launch, Batch batch) throws IOException {
        var gated = ShellScript.as(launch.owner()).line("read -r released || exit 0");
        return new Poised(Running.start(place, stage(gated, place, launch, batch, null), true), place, launch.owner());
    }

    /** A launch that waits for a line on its input. It ends if that is closed, as by the keeper's death. */
    public record Poised(Running running, Place place, Owner user) {
        /** As {@link BatchLauncher#start}. */
        public Child release() throws IOException {
            var _ = Objects.requireNonNull(running.input()).write(new byte[] {'\n'});
            return awaitStart(running, place, user);
        }

        public void abandon() {
            running.child().signal(Processes.KILL);
            running.close();
            running.child().exit().join();
        }
    }

    private static Child awaitStart(Running running, Place place, Owner user) throws IOException {
        try (running) {
            String status = status(running.error());
            if (status.endsWith(String.valueOf(STARTED))) {
                return running.child();
            }
            Exit exit = running.child().exit().join();
            int dropped = status.indexOf(DROPPED);
            String said = Errand.brief(status.substring(dropped + 1));
            String reason = said.isEmpty() ? "its launch ended early (" + exit + ")" : said;
            // The user can send a signal, and must not be able to have the node drained by it.
            if (dropped >= 0 || exit.signal() != 0) {
                throw new InvalidInputException(reason);
            }
            Users.account(place, user);
            throw new IOException(reason);
        }
    }

    public NodeFiles nodeFiles() {
        return nodeFiles;
    }

    public CheckpointSetups checkpoints() {
        return checkpoints;
    }

    public void discard(Attempt attempt) throws IOException {
        checkpoints.discard(attempt);
        nodeFiles.discard(attempt);
        Files.deleteIfExists(copyOf(attempt));
    }

    private ShellScript stage(ShellScript begun, Place place, Launch launch, Batch batch, @Nullable Container container)
            throws IOException {
        Owner user = launch.owner();
        JobFiles files = launch.files();
        var paths = new UserPaths(place, user, files.workingDir(), container == null ? null : container.home());
        String input = paths.resolve(files.input());
        String output = paths.resolve(files.output());
        String error = paths.resolve(files.error());
        Environment environment = paths.environment(batch.environment(), batch.loginEnvironment(), container);
        if (!launch.hasSubmitDir()) {
            environment = environment.with("SLURM_SUBMIT_DIR", paths.workingDir());
            Optional<JobDescription> description = JobDescriptions.of(launch);
            if (description.isPresent()) {
                environment = environment.with(description.get().submitDirVariable(), paths.workingDir());
            }
        }

        String copy = store(launch, batch.script());
        String shell = launch.options().get(Field.SHELL.name());
        Optional<String> named =
                shell != null && launch.dialect() == Dialect.SGE ? Optional.empty() : interpreter(batch.script());
        String interpreter = named.isPresent()
                ? named.get()
                : shell != null
                        ? shell
                        : container != null ? "/bin/sh" : paths.account().shell();
        var command = new ArrayList<>(named.isPresent() ? List.of(copy) : List.of(interpreter, copy));
        command.addAll(batch.args());

        begun.line(
                        "[ -e %s ] || fail %s",
                        copy, "users cannot reach " + scripts + "; let them enter every folder above it")
                .line(UNHEARD + "printf '\\1' >&2")
                .line("enter %s", paths.workingDir());
        String missing = "the script's interpreter \"" + interpreter + "\" is not a program "
                + (container == null ? "on this node" : "in the image") + "; correct its "
                + (named.isEmpty() && shell != null ? "shell (-S)" : "#! line");
        if (container == null) {
            requireProgram(begun, interpreter, missing);
        }
        environment = checkpoints.prepare(launch, paths, batch.limits(), commands.addTo(environment), begun);
        begun.line("check_input %s", input)
                .limits(batch.limits())
                .prepareOutputs(List.of(output, error), files.append())
                .line("exec <%s >>%s 5>>%s", input, output, error);
        if (container != null) {
            begun.entering(
                    container, Objects.requireNonNullElse(container.wish().workdir(), paths.workingDir()));
            requireProgram(begun, interpreter, missing);
        }
        return begun.line(UNHEARD + "exec 4>&2 2>&5 5>&-; printf '\\0' >&4 2>/dev/null; exec 4>&-")
                .asTask()
                .exec(environment, command);
    }

    private static void requireProgram(ShellScript script, String program, String otherwise) {
        var _ = script.line("[ -f %s ] && [ -x %s ] || fail %s", program, program, otherwise);
    }

    private String store(Launch launch, Bytes script) throws IOException {
        Path copy = copyOf(launch.attempt());
        Files.deleteIfExists(copy);
        Spawner.writeProgram(copy, script.array());
        if (!Files.isExecutable(copy)) {
            throw new IOException(scripts + " is on a file system that is mounted noexec");
        }
        if (ThisProcess.IS_ROOT) {
            Files.setAttribute(copy, "unix:uid", (int) launch.owner().uid());
        }
        return copy.toString();
    }

    private Path copyOf(Attempt attempt) {
        return scripts.resolve("job-" + attempt);
    }

    private static Optional<String> interpreter(Bytes script) {
        Matcher first =
                INTERPRETER.matcher(new String(script.array(), 0, Math.min(script.length(), FIRST_LINE_BYTES), UTF_8));
        return first.lookingAt() ? Optional.of(first.group(1)) : Optional.empty();
    }

    private static String status(Descriptor pipe) throws IOException {
        var said = new ByteArrayOutputStream();
        for (byte[] chunk = pipe.read(); chunk.length > 0; chunk = pipe.read()) {
            said.write(chunk);
            if (chunk[chunk.length - 1] == STARTED || said.size() > 1 << 16) {
                break;
            }
        }
        return said.toString(UTF_8);
    }
}
