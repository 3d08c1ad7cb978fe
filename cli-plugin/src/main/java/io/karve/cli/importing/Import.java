package io.karve.cli.importing;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.slurmconf.SlurmSite;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.Map;

/** Prints a Slurm site's resources, or stores its history. */
public final class Import extends PlainCommand {
    private static final Flag DUMP =
            Flag.of("--dump=FILE", "the accounts and users, from sacctmgr dump CLUSTER file=FILE");
    private static final Flag QOS = Flag.of("--qos=FILE", "the QOS, from sacctmgr -P show qos");

    public Import() {
        super(new Options("karve import SLURM.CONF [--dump FILE] [--qos FILE] >site.yaml", Map.of(), DUMP, QOS));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        caller.needOwnProcess();
        if (line.operands().size() != 1) {
            throw new InvalidInputException(
                    "name one slurm.conf; gres.conf and topology.conf are taken from beside it");
        }
        print(
                SlurmSite.read(new CallersFiles(caller), line.operands().getFirst(), line.last(DUMP), line.last(QOS)),
                caller);
        return 0;
    }

    private static void print(SlurmSite site, Caller caller) {
        if (!site.nodes().isEmpty()) {
            caller.out()
                    .println("# Hardware is discovered. These Kubernetes nodes need the label karve.io/compute=true: "
                            + site.nodes());
        }
        site.resources().forEach(resource -> caller.out().print("---\n" + resource.yaml()));
        site.notes().forEach(caller.err()::println);
        caller.err().println(site.resources().size() + " resources; " + site.counts());
    }
}
