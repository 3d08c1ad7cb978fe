package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.DialectCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall.JobChange;
import java.util.List;
import java.util.Map;

/** Grid Engine's qhold and qrls. */
public final class Qhold extends DialectCommand {
    private static final Flag KIND =
            Flag.of("-h=u|o|s", "A job has one hold, which is an admin's if an admin put it there");

    private final JobChange change;

    private Qhold(String name, JobChange change) {
        super(
                name + " [OPTION...] [ID[.TASKS] | NAME | PATTERN | all]...",
                FlagParser.ofWords(List.of(Chosen.USERS, KIND, Chosen.HELP)));
        this.change = change;
    }

    public static Qhold qhold() {
        return new Qhold("qhold", JobChange.HOLD);
    }

    public static Qhold qrls() {
        return new Qhold("qrls", JobChange.RELEASE);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (!line.last(KIND).orElse("u").matches("[uos,]++")) {
            throw new InvalidInputException("-h takes u, o or s");
        }
        return apply(change, Chosen.of(Chosen.words(line), line, caller, gateway), caller, gateway) ? 0 : 1;
    }

    static boolean apply(JobChange change, Chosen chosen, Caller caller, Gateway gateway) {
        return chosen.change(change, Map.of(), job -> "modified hold of " + job, caller, gateway);
    }
}
