package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;

/** qhold, and qrls, which undoes it. */
public final class Qhold extends PbsCommand {
    private static final Flag KIND =
            Flag.of("-h=u|o|s", "A job has one hold: the user's, or an admin's if an admin set it");
    private static final FlagParser TABLE =
            table(KIND, Flag.refused("-t=INDICES", "name the subjobs in the id, as in 12[3-7]"));

    private final GatewayCall.JobChange change;

    public Qhold(boolean releases) {
        super((releases ? "qrls" : "qhold") + " [-h u] JOB...", TABLE);
        change = releases ? GatewayCall.JobChange.RELEASE : GatewayCall.JobChange.HOLD;
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        CommandLine line = table.parse(args);
        line.operands().forEach(PbsId::parse);
        if (!line.last(KIND).orElse("u").matches("[uos]+")) {
            throw new InvalidInputException("-h takes some of u, o and s");
        }
        return line;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        return report(gateway.change(named(line), change), caller);
    }
}
