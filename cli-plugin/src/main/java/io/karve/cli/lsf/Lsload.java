package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.NodeLoad;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the load that each node last reported. */
public final class Lsload extends LsfCommand {
    private static final Flag INDICES = Flag.of("-I=NAMES", "only these load indices, as in r1m:mem");
    private static final String ALL_INDICES = "r15s:r1m:r15m:ut:pg:ls:it:tmp:swp:mem";

    private static final List<Cell<ClusterView.Node>> FIELDS = Stream.concat(
                    Stream.<Cell<ClusterView.Node>>of(
                            new Cell<>("host_name hname", 15, ClusterView.Node::name),
                            new Cell<>("status stat", 7, node -> node.responding() ? "ok" : "unavail"),
                            index("r1m", load -> JobFields.tenths(load.oneMinute() / 100.0)),
                            index("r15m", load -> JobFields.tenths(load.fifteenMinutes() / 100.0)),
                            index("mem", load -> size(load.free()))),
                    // Scripts count the columns, so those that nodes do not measure keep their places.
                    Stream.of("r15s", "ut", "pg", "ls", "it", "tmp", "swp").map(name -> index(name, _ -> "")))
            .toList();

    public Lsload() {
        super(
                "lsload [OPTION...] [HOST...]",
                Listing.FLAGS,
                List.of(
                        INDICES,
                        Flag.refused("-l, -N, -E, -a", "nodes report only their load averages and free memory"),
                        Flag.refused("-R, -n=VALUE", "name the hosts, or sort the listing"),
                        Flag.refused("-s", "scontrol show licenses lists what is shared"),
                        Flag.refused("-gpu, -gpuload", "sstat shows how busy a job's GPUs are")));
    }

    private static Cell<ClusterView.Node> index(String name, Function<NodeLoad, String> value) {
        return new Cell<>(
                name,
                5,
                node -> Optional.ofNullable(node.load())
                        .filter(_ -> node.responding())
                        .map(value)
                        .orElse(""));
    }

    private static String size(Memory memory) {
        long megabytes = memory.megabytes();
        if (megabytes < 1024) {
            return megabytes + "M";
        }
        return (megabytes < 100 * 1024 ? JobFields.tenths(megabytes / 1024.0) : Long.toString(megabytes / 1024)) + "G";
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        String usual =
                "host_name: status:- " + line.last(INDICES).orElse(ALL_INDICES).replace(":", ":- ") + ":-";
        Listing<ClusterView.Node> listing = Listing.of(line, usual, "-", FIELDS).uncutUnless(line.has(Listing.FORMAT));
        List<ClusterView.Node> nodes =
                gateway.call(new GatewayCall.DescribeCluster()).nodes();
        List<ClusterView.Node> shown = Bhosts.named(line, nodes);
        if (line.has(Listing.JSON)) {
            listing.print("lsload", "HOSTS", shown, line, caller.out());
        } else {
            if (!line.has(Listing.NO_HEADER)) {
                listing.line(cell -> cell.name().equals("host_name") ? cell.heading() : cell.name(), caller.out());
            }
            shown.forEach(node -> listing.line(cell -> cell.of(node), caller.out()));
        }
        return refuseOthers(line, nodes.stream().map(ClusterView.Node::name), "Bad host name", caller);
    }
}
