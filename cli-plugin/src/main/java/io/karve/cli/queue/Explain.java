package io.karve.cli.queue;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.table.Text;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import java.util.Map;

/** Prints why a job waits or how it ended, in the operator's words. */
public final class Explain implements Command {
    private static final Options OPTIONS = new Options("karve explain JOB", Map.of());

    @Override
    public List<Flag> flags() {
        return OPTIONS.flags();
    }

    @Override
    public int run(List<String> args, Caller caller, Gateway gateway) {
        OPTIONS.read(args, caller).ifPresent(line -> {
            JobId id = NamedJob.find(line, gateway);
            for (String sentence : gateway.call(new GatewayCall.Explain(id)).lines()) {
                caller.out().println(Text.harmless(sentence));
            }
        });
        return 0;
    }
}
