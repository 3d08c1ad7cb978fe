package io.karve.cli.allocation;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Console;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.joboptions.Echo;
import io.karve.cli.joboptions.OptionFiles;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.ProgramOptions;
import io.karve.core.job.Exit;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.PartLines;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Makes a job with no script, and holds it while a program runs where salloc does. */
public final class Salloc implements Command {
    private static final String USAGE = """
            Usage: salloc [OPTION...] [: OPTION...]... [PROGRAM [ARGUMENT...]]
            Gets nodes, runs the program or your shell here, and gives them back. In it, srun runs tasks on the nodes.

            """;

    @Override
    public List<Flag> flags() {
        return JobCommand.salloc().parser().all();
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(Glossary.of("Variables", JobCommand.salloc().honouredVariables()));
    }

    @Override
    public int run(List<String> args, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        Console console = caller.console();
        JobCommand salloc = JobCommand.salloc();
        Optional<List<CommandLine>> typed = ProgramOptions.read(USAGE, salloc, PartLines.OF_JOB, args, caller);
        if (typed.isEmpty()) {
            return 0;
        }
        CommandLine first = typed.get().getFirst();
        CommandLine line = OptionFiles.withHosts(first.over(salloc.fromVariables(caller.environment(), first)), caller);
        var parts = new ArrayList<>(List.of(line));
        for (CommandLine part : typed.get().subList(1, typed.get().size())) {
            parts.add(ProgramOptions.ofPart(part, salloc, PartLines.OF_JOB, caller));
        }
        Clusters.requireOwn("salloc", line, gateway);
        Echo.options("salloc", line, caller);
        boolean detached = line.has(JobOption.NO_SHELL.flag());
        if (detached && !line.operands().isEmpty()) {
            throw new InvalidInputException(
                    "--no-shell runs nothing, but \"" + line.operands().getFirst() + "\" follows it; leave one out");
        }
        JobRequest request =
                salloc.request(parts).over(JobRequest.EMPTY.with(Field.NAME, detached ? "no-shell" : "interactive"));
        var program = LocalProgram.of(line, request, caller, console);
        var voice = new Voice("salloc", caller.err(), line.has(JobOption.QUIET.flag()));
        try (var tenancy = Tenancy.acquire(
                detached ? request : request.with(Field.ATTACHED, "true"), line, voice, caller, gateway)) {
            if (line.has(JobOption.BELL.flag())
                    && !line.has(JobOption.NO_BELL.flag())
                    && console.window().isPresent()) {
                caller.err().print('\u0007');
                caller.err().flush();
            }
            return detached ? 0 : hold(tenancy, program, voice, gateway);
        }
    }

    private static int hold(Tenancy tenancy, LocalProgram program, Voice voice, Gateway gateway) {
        var revoked = new AtomicBoolean();
        tenancy.onRevocation(job -> {
            revoked.set(true);
            voice.explain(job);
            program.revoke();
        });
        Optional<Exit> exit;
        try {
            exit = program.run(tenancy.variables().with(gateway.signposts()), !gateway.isLocal());
        } catch (IOException e) {
            voice.insist("error: " + e.getMessage());
            exit = Optional.of(new Exit(1, 0));
        }
        if (!revoked.get()) {
            voice.say("Relinquishing job allocation " + tenancy.id());
        }
        // As in Slurm, a session that ends with its terminal is complete, and one that is told to stop is cancelled.
        var _ = tenancy.release(exit.orElse(program.wasHungUp() ? Exit.SUCCESS : null));
        return exit.map(Exit::code).orElse(1);
    }
}
