package io.karve.cli.qsub;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.pbs.Qalter;
import io.karve.cli.pbs.Qdel;
import io.karve.cli.pbs.Qhold;
import io.karve.cli.pbs.Qstat;
import io.karve.cli.pbs.Qsub;
import io.karve.cli.selection.DialectCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.script.Translations;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs PBS's command or Grid Engine's: by the script's directives, then by the words, and then by the site's setting. */
public final class SharedCommand implements Command {
    private final boolean readsScript;
    private final DialectCommand pbs;
    private final DialectCommand sge;

    public SharedCommand(String name) {
        readsScript = name.equals("qsub");
        pbs = switch (name) {
            case "qsub" -> new Qsub();
            case "qstat" -> new Qstat();
            case "qdel" -> new Qdel();
            case "qalter" -> new Qalter();
            default -> new Qhold(name.equals("qrls"));
        };
        sge = switch (name) {
            case "qsub" -> new io.karve.cli.sge.Qsub();
            case "qstat" -> new io.karve.cli.sge.Qstat();
            case "qdel" -> new io.karve.cli.sge.Qdel();
            case "qalter" -> new io.karve.cli.sge.Qalter();
            case "qrls" -> io.karve.cli.sge.Qhold.qrls();
            default -> io.karve.cli.sge.Qhold.qhold();
        };
    }

    public Command pbs() {
        return pbs;
    }

    public Command sge() {
        return sge;
    }

    @Override
    public List<Flag> flags() {
        return Stream.concat(pbs.flags().stream(), sge.flags().stream())
                .distinct()
                .toList();
    }

    @Override
    public int run(List<String> args, Caller caller, Gateway gateway) throws InterruptedException {
        List<DialectCommand> fitting =
                Stream.of(pbs, sge).filter(side -> takes(side, args)).toList();
        Optional<ReadAhead> script = readsScript
                ? scriptWords(args, fitting).flatMap(words -> ReadAhead.of(words, caller))
                : Optional.empty();
        Set<Dialect> marked =
                script.map(read -> JobScript.dialectsOf(read.bytes())).orElse(Set.of());
        DialectCommand side;
        if (marked.contains(Dialect.PBS) != marked.contains(Dialect.SGE)) {
            side = marked.contains(Dialect.PBS) ? pbs : sge;
            if (side.equals(pbs) && !fitting.contains(pbs)) {
                args.stream().filter(this::isWordOfGridEngine).findFirst().ifPresent(word -> {
                    throw new InvalidInputException(word
                            + " is an option of Grid Engine, but the script has #PBS lines; keep to one of the two");
                });
            }
        } else if (!readsScript && args.stream().anyMatch(SharedCommand::isIdOfPbs)) {
            side = pbs;
        } else if (fitting.size() == 1) {
            side = fitting.getFirst();
        } else if (fitting.isEmpty() && args.stream().anyMatch(this::isWordOfGridEngine)) {
            side = sge;
        } else if (fitting.isEmpty() && pbs.understands(args) != sge.understands(args)) {
            // The fault is in a value, and only the one that has these options can name it.
            side = pbs.understands(args) ? pbs : sge;
        } else {
            side = ofSite(gateway, fitting.isEmpty() || args.contains("--help") || args.contains("--version"));
        }
        return side.run(args, script.isPresent() ? script.get() : caller, gateway);
    }

    /** The operands, where a script is to be read. Words that neither takes may still end in a script, which says whose error it is. */
    private static Optional<List<String>> scriptWords(List<String> args, List<DialectCommand> fitting) {
        if (fitting.isEmpty()) {
            return Optional.of(args)
                    .filter(words -> !words.isEmpty() && !words.getLast().startsWith("-"))
                    .map(words -> List.of(words.getLast()));
        }
        CommandLine line = fitting.getFirst().lineOf(args);
        // An interactive qsub starts again in a process of its own, and what it had read would be lost.
        boolean readsNone = line.flags().stream()
                .map(given -> given.flag().name())
                .anyMatch(name -> name.matches("-I|-b|-help|--help|--version"));
        return readsNone || args.contains("--") ? Optional.empty() : Optional.of(line.operands());
    }

    /** Values tell too, as in -j oe and -l h_rt. */
    private boolean takes(DialectCommand side, List<String> args) {
        if (!readsScript || !side.understands(args)) {
            return side.understands(args);
        }
        try {
            var _ = Translations.of(side.equals(pbs) ? Dialect.PBS : Dialect.SGE)
                    .request(side.lineOf(args));
            return true;
        } catch (InvalidInputException e) {
            return false;
        }
    }

    private static boolean isIdOfPbs(String word) {
        return PbsId.isOne(word) && (word.contains("[") || word.endsWith("." + PbsId.SERVER));
    }

    private boolean isWordOfGridEngine(String word) {
        return word.length() > 2
                && !word.startsWith("--")
                && sge.flags().stream().anyMatch(flag -> flag.names().contains(word));
    }

    /** Help and usage errors do not wait for a cluster, unless it is on this node. */
    private DialectCommand ofSite(Gateway gateway, boolean onlyPrints) {
        return !(onlyPrints && !gateway.isLocal())
                        && gateway.call(new GatewayCall.ReadConventions()).qsub() == Dialect.SGE
                ? sge
                : pbs;
    }
}
