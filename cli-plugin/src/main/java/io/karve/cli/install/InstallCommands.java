package io.karve.cli.install;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Links the commands' names to this program, and writes their completion. It replaces only what it made. */
public final class InstallCommands extends PlainCommand {
    private static final Flag SHARE =
            Flag.of("--share=DIR", "where completion goes; by default share beside a DIR named bin, else in it");
    private static final Options OPTIONS = new Options("karve install-commands [OPTION...] DIR", Map.of(), SHARE);

    private final String launcher;
    private final Supplier<List<Offer>> offers;

    public InstallCommands(String launcher, Supplier<List<Offer>> offers) {
        super(OPTIONS);
        this.launcher = launcher;
        this.offers = offers;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        caller.needOwnProcess();
        List<String> operands = line.operands();
        if (operands.size() != 1 || operands.getFirst().isEmpty()) {
            throw new InvalidInputException("name one folder, such as ~/.local/bin");
        }
        Path here = Path.of(caller.workingDir());
        Path bin = here.resolve(operands.getFirst()).normalize();
        Path share = line.last(SHARE)
                .map(here::resolve)
                .orElse(bin.endsWith("bin") ? bin.resolveSibling("share") : bin.resolve("share"));
        try {
            return install(new Installation(here.resolve(launcher), bin), bin, share, caller);
        } catch (AccessDeniedException e) {
            throw new IOException(
                    "you may not write " + e.getFile() + "; choose a folder of your own, such as ~/.local/bin", e);
        } catch (FileAlreadyExistsException e) {
            throw new IOException(e.getFile() + " is not a folder", e);
        }
    }

    private int install(Installation installation, Path bin, Path share, Caller caller) throws IOException {
        List<Offer> all = offers.get();
        var names = new ArrayList<>(List.of("karve"));
        all.stream().filter(Offer::standsAlone).map(Offer::name).forEach(names::add);
        var linked = new ArrayList<String>();
        for (String name : names) {
            installation.link("kubectl-" + name);
            if (installation.link(name)) {
                linked.add(name);
                installation.write(share.resolve("bash-completion/completions/" + name), Completion.forBash(name, all));
            }
        }
        for (Lacking lacking : Lacking.values()) {
            installation.link(lacking.word());
        }
        if (!linked.isEmpty()) {
            Path zsh = share.resolve("zsh/site-functions");
            installation.write(zsh.resolve("_karve"), Completion.forZsh(linked, all));
            caller.out().println("Linked " + String.join(", ", linked) + " in " + bin);
            caller.out()
                    .println("Completion is in " + share.resolve("bash-completion") + " and " + zsh
                            + "; zsh needs the latter in its fpath");
            if (!isOnPath(bin, caller)) {
                caller.out().println("Add " + bin + " to your PATH");
            }
        }
        for (Path kept : installation.kept()) {
            caller.err()
                    .println("install-commands: " + kept
                            + " is not Karve's, and was left as it is; move it away, or choose another folder");
        }
        return installation.kept().isEmpty() ? 0 : 1;
    }

    private static boolean isOnPath(Path bin, Caller caller) {
        return Stream.of(caller.environment().get("PATH").orElse("").split(":", -1))
                .map(Path::of)
                .anyMatch(bin::equals);
    }
}
