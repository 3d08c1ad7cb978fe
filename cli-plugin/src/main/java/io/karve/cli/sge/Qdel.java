package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.DialectCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Cancels jobs as Grid Engine does. */
public final class Qdel extends DialectCommand {
    public Qdel() {
        super(
                "qdel [OPTION...] [ID[.TASKS] | NAME | PATTERN]...",
                FlagParser.ofWords(List.of(
                        Chosen.USERS,
                        Chosen.TASKS,
                        Flag.of("-f", "Changes nothing: a job on a silent node is given up without it"),
                        Chosen.HELP)));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Chosen chosen = Chosen.of(Chosen.words(line), line, caller, gateway);
        String user = caller.environment().get("USER").orElseGet(() -> Long.toString(caller.uid()));
        Function<Chosen.Job, String> done = job ->
                user + (job.hasStarted() ? " has registered the " + job + " for deletion" : " has deleted " + job);
        return chosen.change(GatewayCall.JobChange.CANCEL, Map.of(), done, caller, gateway) ? 0 : 1;
    }
}
