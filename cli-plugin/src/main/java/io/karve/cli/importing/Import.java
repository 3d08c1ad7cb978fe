package io.karve.cli.importing;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.history.SacctFile;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.slurmconf.SlurmSite;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Prints a Slurm site's resources, or stores its history. */
public final class Import extends PlainCommand {
    private static final Flag DUMP =
            Flag.of("--dump=FILE", "the accounts and users, from sacctmgr dump CLUSTER file=FILE");
    private static final Flag QOS = Flag.of("--qos=FILE", "the QOS, from sacctmgr -P show qos");

    private static final String USAGE = "karve import SLURM.CONF [--dump FILE] [--qos FILE] >site.yaml\n"
            + "       karve import sacct [OPTION...] FILE\n\nThe file of history is what this prints:\n  "
            + SacctFile.COMMAND;

    public Import() {
        super(new Options(
                USAGE,
                Map.of(),
                Stream.concat(Stream.of(DUMP, QOS), HistoryImport.FLAGS.stream())
                        .toArray(Flag[]::new)));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        caller.needOwnProcess();
        boolean history =
                !line.operands().isEmpty() && line.operands().getFirst().equals("sacct");
        for (Flag flag : history ? List.of(DUMP, QOS) : HistoryImport.FLAGS) {
            if (line.has(flag)) {
                throw new InvalidInputException(
                        flag.name() + " is for karve import " + (history ? "SLURM.CONF" : "sacct"));
            }
        }
        if (history) {
            if (line.operands().size() != 2) {
                throw new InvalidInputException("name one file, made with: " + SacctFile.COMMAND);
            }
            new HistoryImport(line.operands().getLast(), caller).run(line, gateway);
            return 0;
        }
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
