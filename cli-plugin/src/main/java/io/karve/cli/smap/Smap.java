package io.karve.cli.smap;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.step.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Shows the nodes and the queue: live on a terminal, and once anywhere else. */
public final class Smap extends PlainCommand {
    private static final Flag PARTITION = Flag.of("-p, --partition=NAME", "only this partition's nodes and jobs");
    private static final Flag USER = Flag.of("-u, --user=LIST", "only jobs of these users or uids");
    private static final Flag ME = Flag.of("--me", "only your jobs");
    private static final Flag INTERVAL = Flag.of("-i, --iterate=SECONDS", "the time between updates; by default 2");
    private static final Flag ONCE = Flag.of("-c, --commandline", "print once as plain text, as for a pipe");
    private static final Options OPTIONS =
            new Options("smap [OPTION...]", Map.of(), PARTITION, USER, ME, INTERVAL, ONCE);

    public Smap() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        Options.refuseOperands(line);
        var interval = Duration.ofSeconds(
                line.last(INTERVAL, text -> Numbers.parse(text, 1, 86_400)).orElse(2));
        Console console = line.has(ONCE) ? null : caller.console();
        GatewayCall.Identity identity = gateway.call(new GatewayCall.WhoAmI());
        List<String> me = identity.user() != null || line.has(ME) ? List.of(Me.uid(identity)) : List.of();
        var screen =
                new Screen(line.last(PARTITION).orElse(""), Lists.words(line, USER), me, line.has(ME), caller.zone());
        Snapshot first = Snapshot.take(Clusters.name(gateway), screen.question(), gateway);
        for (String partition : line.all(PARTITION)) {
            if (!first.map().partitions().contains(partition)) {
                throw new InvalidInputException("there is no partition " + partition + "; sinfo lists them");
            }
        }
        if (console != null
                && console.hasScreen()
                && !caller.environment().get("TERM").orElse("dumb").equals("dumb")) {
            return new Watch(screen, first, interval, caller, gateway).run(console);
        }
        Window size = Watch.USUAL;
        screen.whole(first, size.columns(), size.rows())
                .forEach(row -> caller.out().println(row.text()));
        return 0;
    }
}
