package io.karve.cli.queue;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import java.util.Map;

/** Prints why a job waits or how it ended, in the operator's words. */
public final class Explain extends PlainCommand {
    private static final Options OPTIONS = new Options("karve explain JOB", Map.of());

    public Explain() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        JobId id = NamedJob.find(line, gateway);
        for (String sentence : gateway.call(new GatewayCall.Explain(id)).lines()) {
            caller.out().println(Controls.masked(sentence));
        }
        return 0;
    }
}
