package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.cli.command.Version;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.util.List;

/** Runs a step inside a job. */
public final class Srun implements Command {
    private static final String USAGE = """
            Usage: srun [OPTION...] PROGRAM [ARGUMENT...]
            Inside a job, runs the program's tasks on the job's nodes. What is not given is taken from the job.

            """;

    @Override
    public int run(List<String> args, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        JobCommand srun = JobCommand.srun();
        CommandLine typed = srun.parser().parseUntilOperand(args);
        if (typed.has(JobOption.HELP.flag())) {
            caller.out().print(USAGE + srun.parser().help());
            return 0;
        }
        if (typed.has(JobOption.VERSION.flag())) {
            caller.out().println(Version.OF_SLURM);
            return 0;
        }
        StepWish wish = StepWish.of(typed.over(srun.fromVariables(caller.environment())), caller);
        StepCall.Layout layout =
                gateway.callStep(new StepCall.PlaceStep(wish.job(), RetryKey.next(), wish.placement()));
        var routes = new Routes(wish, layout, caller);
        try (var input = routes.openInput();
                var output = routes.openOutput()) {
            var nodes = new StepNodes(layout, gateway);
            caller.forwardSignals(nodes::signal);
            nodes.start(part -> routes.start(part.node()));
            Thread.ofPlatform()
                    .daemon()
                    .name("stdin")
                    .start(new Feeder(input, routes.fedNodes(), layout.step(), gateway));
            return new StepWatch(wish, nodes, output, caller.err()).untilEnd();
        }
    }
}
