package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.List;

/** Cancels jobs, or signals all of their processes. */
public final class Bkill extends JobControl {
    private static final Flag SIGNAL = Flag.of("-s=SIGNAL", "send this to the job's processes, and cancel nothing");

    public Bkill() {
        super(
                "bkill",
                "terminated",
                List.of(
                        SIGNAL,
                        Flag.of("-b", "as without it: any number of jobs go in one call"),
                        Flag.refused(
                                "-r",
                                "a job holds its hosts until its processes are gone; an admin can mark a host down"),
                        Flag.refused("-d", "a job that is killed does not count as done"),
                        Flag.refused("-C, -stat=TEXT", "use scancel -t to choose by state; no reason is recorded"),
                        Flag.refused("-l", "kill -l lists the signals")));
    }

    private static int number(CommandLine line) {
        return line.last(SIGNAL, Signal::parse).orElse(Signal.KILL.number());
    }

    @Override
    String verb(CommandLine line) {
        return number(line) == Signal.KILL.number() ? super.verb(line) : "signaled";
    }

    @Override
    List<GatewayCall<GatewayCall.Changed>> calls(
            List<Target> targets, CommandLine line, Caller caller, Gateway gateway) {
        JobFilter jobs = JobFilter.ALL.naming(targets.stream().map(Target::name).toList());
        int number = number(line);
        return List.of(
                (number == Signal.KILL.number() ? change(GatewayCall.JobChange.CANCEL) : signal(number)).apply(jobs));
    }
}
