package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Me;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.List;

/** Cancels jobs. */
public final class Qdel extends PbsCommand {
    private static final Flag FORCE = Flag.of("-W=force", "Only force, which changes nothing");
    private static final FlagParser TABLE = table(
            FORCE,
            Flag.refused("-t=INDICES", "name the subjobs in the id, as in 12[3-7]"),
            Flag.refused("-x", "the record of a job is kept"),
            Flag.refused("-p", "mark the job's silent node down with scontrol"),
            Flag.refused("-m=TEXT", "no message is sent"));

    public Qdel() {
        super("qdel JOB... | all", TABLE);
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        CommandLine line = table.parse(args);
        if (!line.operands().equals(List.of("all"))) {
            line.operands().forEach(PbsId::parse);
        }
        if (!line.last(FORCE).orElse("force").equals("force")) {
            throw new InvalidInputException("-W takes only force; the Cluster sets the time from SIGTERM to SIGKILL");
        }
        return line;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        JobFilter jobs = line.operands().equals(List.of("all"))
                ? JobFilter.ALL.ofUsers(List.of(Me.uid(caller, gateway)))
                : named(line);
        return report(gateway.change(jobs, GatewayCall.JobChange.CANCEL), caller);
    }
}
