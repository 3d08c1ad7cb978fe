package io.karve.cli.cluster;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.table.Text;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.HostList;
import io.karve.protocol.gateway.GatewayCall;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** Prints what is wrong with the cluster and its nodes, each with its fix. */
public final class Doctor implements Command {
    private static final Options OPTIONS = new Options("karve doctor", Map.of());

    @Override
    public List<Flag> flags() {
        return OPTIONS.flags();
    }

    @Override
    public int run(List<String> args, Caller caller, Gateway gateway) {
        return OPTIONS.read(args, caller)
                .map(line -> {
                    Options.refuseOperands(line);
                    return print(gateway.call(new GatewayCall.Diagnose()), caller.out());
                })
                .orElse(0);
    }

    private static int print(GatewayCall.Diagnosis diagnosis, PrintStream out) {
        for (GatewayCall.Finding finding : diagnosis.findings()) {
            String where = finding.nodes().isEmpty() ? "cluster" : new HostList(finding.nodes()).toString();
            out.println(Text.harmless(where + ": " + finding.problem()));
            out.println("  Fix: " + Text.harmless(finding.fix()) + "\n");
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
