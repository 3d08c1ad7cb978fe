package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import java.util.stream.Stream;

/** Holds waiting jobs, and stops running ones. */
public final class Bstop extends JobControl {
    public Bstop() {
        super("bstop", "stopped", List.of(Flag.refused("-a, -d", "give the id 0 for all of your jobs")));
    }

    /** A suspended job's time limit stands still, by which its owner could keep its hosts for ever. */
    @Override
    List<GatewayCall<GatewayCall.Changed>> calls(
            List<Target> targets, CommandLine line, Caller caller, Gateway gateway) {
        boolean signals = targets.stream().anyMatch(target -> target.has(Phase.RUNNING))
                && !gateway.call(new GatewayCall.WhoAmI()).admin();
        if (signals) {
            complain("a running job's processes are stopped, but it stays RUN and its time limit runs on", caller);
        }
        return Stream.concat(
                        in(Phase.PENDING, targets, change(GatewayCall.JobChange.HOLD)),
                        in(
                                Phase.RUNNING,
                                targets,
                                signals ? signal(Signal.STOP.number()) : change(GatewayCall.JobChange.SUSPEND)))
                .toList();
    }
}
