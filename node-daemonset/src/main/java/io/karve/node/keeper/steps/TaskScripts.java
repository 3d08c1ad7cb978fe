package io.karve.node.keeper.steps;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.launch.CommandPath;
import io.karve.node.keeper.launch.Errand;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.launch.Running;
import io.karve.node.keeper.launch.ShellScript;
import io.karve.node.keeper.launch.UserPaths;
import io.karve.node.keeper.pmi.StepPmi;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a step's tasks do between becoming their user and running their program. */
final class TaskScripts implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Place place;
    private final Owner user;
    private final StepProgram program;
    private final CommandPath commands;
    private final Environment ofJob;
    private final @Nullable StepPmi pmi;
    private final Containers.@Nullable OfStep inside;
    private final UserPaths paths;
    private @Nullable Environment shared;

    TaskScripts(
            Place place,
            Owner user,
            StepProgram program,
            CommandPath commands,
            Environment ofJob,
            @Nullable StepPmi pmi,
            Containers.@Nullable OfStep inside) {
        this.inside = inside;
        this.pmi = pmi;
        this.ofJob = ofJob;
        this.place = place;
        this.user = user;
        this.program = program;
        this.commands = commands;
        paths = new UserPaths(place, user, program.workingDir());
    }

    /** Empties the output files before any task runs, so that none wipes what another has written. */
    void emptyOutputs(List<KeeperCall.Task> tasks) throws IOException {
        Set<String> files = new LinkedHashSet<>();
        for (KeeperCall.Task task : tasks) {
            files.addAll(outputs(task));
        }
        if (!program.append() && !files.isEmpty()) {
            // A file that cannot be emptied is left to the task that names it, which says why.
            var script = ShellScript.as(user);
            files.forEach(file -> script.line("[ ! -f %s ] || true >%s", file, file));
            Errand.run(place, script, PATIENCE, "emptying the output files");
        }
    }

    Running start(KeeperCall.Task task) throws IOException {
        if (pmi == null) {
            return start(task, of(task, Environment.EMPTY));
        }
        StepPmi.Seat seat = pmi.seat(task.rank());
        try (var socket = seat.socket()) {
            return start(task, of(task, seat.variables()).inheriting(socket));
        }
    }

    private Running start(KeeperCall.Task task, ShellScript script) throws IOException {
        Window window = program.terminal();
        return window != null && hasTerminal(task)
                ? Running.onTerminal(place, script, window)
                : Running.start(place, script, task.fed() && task.input() == null);
    }

    /** For one of a task's streams. Null unless it goes to a file and is labelled. */
    @Nullable
    LabelledFile labelled(KeeperCall.Task task, @Nullable String file) throws IOException {
        return file == null || task.setup().label().isEmpty()
                ? null
                : LabelledFile.open(
                        place,
                        user,
                        program.limits(),
                        paths.resolve(file),
                        task.setup().label());
    }

    boolean hasTerminal(KeeperCall.Task task) {
        return program.terminal() != null && task.rank() == 0;
    }

    private Environment shared() throws IOException {
        if (shared == null) {
            shared = paths.environment(
                    program.environment(), program.loginEnvironment(), inside == null ? null : inside.container());
        }
        return shared;
    }

    private ShellScript of(KeeperCall.Task task, Environment ofPmi) throws IOException {
        var script = ShellScript.as(user).line("prefix=%s", "srun: task " + task.rank() + ": ");
        if (inside == null) {
            script.line("enter %s", paths.workingDir());
        }
        script.limits(program.limits());
        if (hasTerminal(task)) {
            // The leader of a session gets the first terminal that it opens.
            script.line("command exec <>/dev/stdin || exit 1");
        }
        if (task.input() != null) {
            script.line("check_input %s", paths.resolve(task.input()));
        }
        redirect(script, "<", task.input());
        KeeperCall.Setup setup = task.setup();
        if (setup.label().isEmpty()) {
            script.prepareOutputs(outputs(task), true);
            redirect(script, ">>", task.output());
            redirect(script, "2>>", task.error());
        }
        if (!setup.cpus().isEmpty()) {
            script.line("taskset -cp %s $$ >/dev/null || exit 1", setup.cpus().toString());
        }
        if (!setup.notice().isEmpty()) {
            String[] around = setup.notice().split("\\$\\$", 2);
            script.line("echo %s$$%s >&2", around[0], around[1]);
        }
        if (inside != null) {
            script.entering(inside.container(), inside.workdir() != null ? inside.workdir() : paths.workingDir());
        }
        return script.asTask()
                .exec(
                        commands.addTo(shared().with(ofJob).with(ofPmi).with(task.variables())),
                        setup.command().isEmpty() ? program.command() : setup.command());
    }

    private void redirect(ShellScript script, String operator, @Nullable String file) throws IOException {
        if (file != null) {
            script.line("command exec " + operator + "%s || exit 1", paths.resolve(file));
        }
    }

    private List<String> outputs(KeeperCall.Task task) throws IOException {
        var files = new ArrayList<String>();
        for (String file : Arrays.asList(task.output(), task.error())) {
            if (file != null) {
                files.add(paths.resolve(file));
            }
        }
        return files;
    }

    /** Once the tasks have been started. */
    @Override
    public void close() {
        if (inside != null) {
            inside.close();
        }
    }
}
