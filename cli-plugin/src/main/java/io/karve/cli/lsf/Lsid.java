package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.cli.selection.Options;
import io.karve.jobspec.flags.CommandLine;
import io.karve.protocol.gateway.GatewayCall;

/** Names the cluster. Tools read from it which LSF they may expect. */
public final class Lsid extends LsfCommand {
    public Lsid() {
        super("lsid");
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Options.refuseOperands(line);
        String cluster = gateway.call(new GatewayCall.DescribeCluster()).name();
        caller.out().println("The commands of LSF 10.1.0.0, served by " + Version.ofKarve());
        caller.out().println("\nMy cluster name is " + cluster);
        return 0;
    }
}
