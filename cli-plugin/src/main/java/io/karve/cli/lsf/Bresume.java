package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import java.util.stream.Stream;

/** Undoes bstop and bsub -H. */
public final class Bresume extends JobControl {
    public Bresume() {
        super("bresume", "resumed", List.of());
    }

    @Override
    List<GatewayCall<GatewayCall.Changed>> calls(
            List<Target> targets, CommandLine line, Caller caller, Gateway gateway) {
        return Stream.of(
                        in(Phase.RUNNING, targets, signal(Signal.CONT.number())),
                        in(Phase.SUSPENDED, targets, change(GatewayCall.JobChange.RESUME)),
                        in(Phase.PENDING, targets, change(GatewayCall.JobChange.RELEASE)))
                .flatMap(calls -> calls)
                .toList();
    }
}
