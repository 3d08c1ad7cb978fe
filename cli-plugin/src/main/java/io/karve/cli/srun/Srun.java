package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.joboptions.Echo;
import io.karve.cli.joboptions.OptionFiles;
import io.karve.cli.mpi.MpiType;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.ProgramOptions;
import io.karve.core.job.Exit;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.PartLines;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs a step, in a job of its own if it is not inside one. */
public final class Srun implements Command {
    private static final String USAGE = """
            Usage: srun [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]...
            Inside a job, runs the program's tasks on the job's nodes. What is not given is taken from the job.
            Outside a job, it makes one and waits for it to start.

            """;

    @Override
    public List<Flag> flags() {
        return JobCommand.srunOutsideJobs().parser().all();
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(Glossary.of("Variables", JobCommand.srunOutsideJobs().honouredVariables()));
    }

    @Override
    public int run(List<String> args, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        Optional<List<CommandLine>> parts =
                ProgramOptions.read(USAGE, JobCommand.srunOutsideJobs(), PartLines.OF_STEP, args, caller);
        if (parts.isEmpty()) {
            return 0;
        }
        CommandLine typed = parts.get().getFirst();
        if (typed.last(JobOption.MPI.flag()).equals(Optional.of(MpiType.LIST))) {
            caller.out().print(MpiType.LISTING);
            return 0;
        }
        boolean outside = OwnJob.isNeeded(typed, caller);
        JobCommand srun = outside ? JobCommand.srunOutsideJobs() : JobCommand.srun();
        CommandLine said = typed.over(srun.fromVariables(caller.environment(), typed));
        if (said.has(JobOption.PTY.flag()) || LocalScripts.areNamed(said)) {
            caller.needOwnProcess();
        }
        CommandLine line = StepLine.of(OptionFiles.withHosts(said, caller), outside, caller);
        // A job may have inherited the names by which it was sent here.
        if (outside) {
            Clusters.requireOwn("srun", line, gateway);
        }
        Echo.options("srun", line, caller);
        var lines = new ArrayList<>(List.of(line));
        for (CommandLine part : parts.get().subList(1, parts.get().size())) {
            lines.add(StepLine.after(
                    lines.getLast(), ProgramOptions.ofPart(part, srun, PartLines.OF_STEP, caller), outside, caller));
        }
        return outside
                ? OwnJob.run(lines, caller, gateway, step -> run(step, true, caller, gateway))
                : run(lines, false, caller, gateway).shellStatus();
    }

    /** For a command that works by steps. The variables that stand for srun's options do not apply to them. */
    public static int step(List<String> args, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        return run(List.of(JobCommand.srun().parser().parseUntilOperand(args)), false, caller, gateway)
                .shellStatus();
    }

    /** Likewise, with these variables added, on top of the user's login environment if that is asked for. */
    public static Exit step(List<String> args, Environment variables, boolean login, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        CommandLine line = JobCommand.srun().parser().parseUntilOperand(args);
        return run(
                line,
                List.of(new Piece(
                        0, StepWish.of(line, caller, gateway.isLocal()).with(variables, login))),
                false,
                caller,
                gateway);
    }

    private static Exit run(List<CommandLine> lines, boolean ownsJob, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        return run(lines.getFirst(), Piece.allOf(lines, caller, gateway.isLocal()), ownsJob, caller, gateway);
    }

    private static Exit run(CommandLine line, List<Piece> pieces, boolean ownsJob, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        StepWish wish = pieces.getFirst().wish();
        if (line.has(JobOption.PTY.flag()) && !wish.hasTerminal()) {
            caller.err().println("srun: error: Not using a pseudo-terminal, disregarding --pty option");
        }
        StepNodes nodes;
        Exit exit;
        try (var hold = StepHold.await(pieces, gateway, caller.err())) {
            nodes = new StepNodes(hold.layout(), wish.terms().treeWidth(), gateway);
            LocalScripts.run(JobOption.PROLOG, line, hold.layout().step(), caller);
            exit = run(pieces, hold, nodes, ownsJob, caller, gateway);
        }
        nodes.awaitClosed();
        LocalScripts.run(JobOption.EPILOG, line, nodes.step(), caller);
        return exit;
    }

    private static Exit run(
            List<Piece> pieces, StepHold hold, StepNodes nodes, boolean ownsJob, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        StepCall.Layout layout = hold.layout();
        StepWish wish = pieces.getFirst().wish();
        var routes = new Routes(wish, layout, caller);
        try (var input = routes.openInput();
                var output = routes.openOutput()) {
            var signals = new StepSignals(nodes, caller.err(), ownsJob || wish.hasTerminal(), wish.quitOnInterrupt());
            caller.forwardSignals(signals);
            try (var terminal =
                    wish.hasTerminal() ? RawTerminal.take(caller, nodes::resize) : RawTerminal.none(caller)) {
                List<StepCall.Cast> further =
                        pieces.stream().skip(1).map(Piece::cast).toList();
                nodes.start(node -> routes.start(node, further));
                hold.keep(nodes);
                var feeder = new Feeder(input, nodes.branchesOf(routes.fedNodes()), layout.step(), gateway);
                if (!feeder.nodes().isEmpty()) {
                    Thread.ofPlatform().daemon().name("stdin").start(() -> {
                        feeder.run();
                        // A terminal that closes does not send HUP to every process that reads it.
                        if (wish.hasTerminal() && caller.console().window().isEmpty()) {
                            signals.accept(Signal.HUP.number());
                        }
                    });
                }
                return new StepWatch(wish, nodes, output, terminal.err()).untilEnd();
            }
        }
    }
}
