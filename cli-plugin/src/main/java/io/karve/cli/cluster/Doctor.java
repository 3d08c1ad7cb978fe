package io.karve.cli.cluster;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.HostList;
import io.karve.protocol.gateway.GatewayCall;
import java.io.PrintStream;
import java.util.Map;

/** Prints what is wrong with the cluster and its nodes, each with its fix. */
public final class Doctor extends PlainCommand {
    private static final Options OPTIONS = new Options("karve doctor", Map.of());

    public Doctor() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Options.refuseOperands(line);
        GatewayCall.Diagnosis diagnosis = gateway.call(new GatewayCall.Diagnose());
        PrintStream out = caller.out();
        for (GatewayCall.Finding finding : diagnosis.findings()) {
            String where = finding.nodes().isEmpty() ? "cluster" : new HostList(finding.nodes()).toString();
            out.println(Controls.masked(where + ": " + finding.problem()));
            out.println("  Fix: " + Controls.masked(finding.fix()) + "\n");
        }
        int problems = diagnosis.findings().size();
        out.println("Checked the cluster and " + count(diagnosis.inspected(), "node") + ": "
                + (problems == 0 ? "no problems" : count(problems, "problem")) + ".");
        return problems == 0 ? 0 : 1;
    }

    private static String count(int number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
