package io.karve.cli.joboptions;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.table.Timestamps;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.value.HostList;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import java.time.Instant;
import java.util.TreeMap;

/** What a command tells of a request on standard error, for --verbose and --test-only. */
public final class Echo {
    private Echo() {}

    public static void options(String command, CommandLine line, Caller caller) {
        if (!line.has(JobOption.VERBOSE.flag())) {
            return;
        }
        var values = new TreeMap<String, String>();
        line.flags()
                .forEach(given -> values.put(
                        given.flag().name().substring(2), given.value().isEmpty() ? "set" : given.value()));
        Command.complain(command, "defined options", caller);
        values.forEach((name, value) -> Command.complain(command, "%-20s: %s".formatted(name, value), caller));
        Command.complain(command, "end of defined options", caller);
    }

    /** No id is used up. A 0 stands where Slurm has one, so that the later words keep their places. */
    public static void forecast(String command, Submission submission, Caller caller, Gateway gateway) {
        GatewayCall.Forecast forecast = gateway.call(new GatewayCall.TestSubmit(submission));
        Instant start = forecast.start();
        String when = start == null ? "an unknown time" : Timestamps.plain(start, caller.zone());
        String where = forecast.nodes().isEmpty() ? "" : " on nodes " + new HostList(forecast.nodes());
        caller.err()
                .println(command + ": Job 0 to start at " + when + " using " + forecast.cpus() + " processors" + where
                        + " in partition " + forecast.partition());
    }
}
