package io.karve.cli.scrontab;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.editor.Editor;
import io.karve.cli.selection.Dialogue;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.core.job.Owner;
import io.karve.jobspec.cron.Crontab;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Lists, edits, replaces or removes a table of scheduled jobs. */
public final class Scrontab extends PlainCommand {
    private static final Flag EDIT = Flag.of("-e", "edit your table, with $VISUAL or $EDITOR");
    private static final Flag LIST = Flag.of("-l", "print the table");
    private static final Flag REMOVE = Flag.of("-r", "remove the table; jobs that it has made go on");
    private static final Flag USER = Flag.of("-u=USER", "for admins: list or remove this user's");
    private static final Options OPTIONS = new Options("""
            scrontab [-u USER] -l|-r
                   scrontab [-e|FILE|-]
            With no argument it edits, or if standard input is no terminal installs that.""", Map.of(), EDIT, LIST, REMOVE, USER);
    private static final String EXAMPLE = """
            # An entry is: minute hour day month day-of-week command. Or @hourly, @daily, @weekly... and a command.
            # #SCRON lines give the next entry options of sbatch. Times are in the cluster's zone, unless CRON_TZ is set.
            #
            # CRON_TZ=Europe/Oslo
            # #SCRON --time=10 --output=nightly.out --open-mode=append
            # 30 4 * * mon-fri ./nightly.sh
            """;

    public Scrontab() {
        super(OPTIONS);
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(variables("EDITOR", "VISUAL"));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        if (Stream.of(EDIT, LIST, REMOVE).filter(line::has).count()
                        + line.operands().size()
                > 1) {
            throw new InvalidInputException("give only one of -e, -l, -r and a file");
        }
        String user = line.last(USER).orElse("");
        if (line.has(LIST)) {
            return list(user, caller, gateway);
        }
        if (line.has(REMOVE)) {
            gateway.call(new GatewayCall.RemoveCrontab(user));
            return 0;
        }
        boolean edits = line.has(EDIT)
                || (line.operands().isEmpty() && caller.console().window().isPresent());
        Console console = edits ? caller.console() : null;
        requireOwn(user, gateway);
        if (console != null) {
            return edit(caller, console, gateway);
        }
        String file = line.operands().isEmpty() ? "-" : line.operands().getFirst();
        String text = Crontab.text(
                file.equals("-")
                        ? caller.in().readNBytes(Crontab.MAX_BYTES + 1)
                        : caller.read(file, Crontab.MAX_BYTES + 1));
        if (text.isBlank()) {
            // As after a command before the pipe has failed.
            throw new InvalidInputException("the new table is empty, so the old one is kept; scrontab -r removes it");
        }
        gateway.call(new GatewayCall.WriteCrontab(text));
        return 0;
    }

    private static void requireOwn(String user, Gateway gateway) {
        Owner own =
                user.isEmpty() ? null : gateway.call(new GatewayCall.WhoAmI()).user();
        if (!user.isEmpty() && (own == null || !own.name().equals(user))) {
            throw new InvalidInputException(
                    "only a table's own user can write it, since its jobs run as that user; use sudo -u");
        }
    }

    private static int list(String user, Caller caller, Gateway gateway) {
        GatewayCall.CrontabText table = gateway.call(new GatewayCall.ReadCrontab(user));
        String text = table.text();
        if (text == null) {
            caller.err().println("no crontab" + (user.isEmpty() ? "" : " for " + Controls.masked(user)));
            return 1;
        }
        if (table.note() != null) {
            caller.err().println("scrontab: note: " + Controls.masked(table.note()));
        }
        // Another user's text must not steer an admin's terminal.
        text.lines()
                .forEach(row -> caller.out().println(user.isEmpty() ? row : Controls.masked(row.replace('\t', ' '))));
        return 0;
    }

    private static int edit(Caller caller, Console console, Gateway gateway) throws IOException, InterruptedException {
        String before = Objects.requireNonNullElse(
                gateway.call(new GatewayCall.ReadCrontab("")).text(), EXAMPLE);
        var editor = new Editor(caller, console, "scrontab", before);
        do {
            try {
                int code = editor.run();
                if (code != 0) {
                    throw new IOException("the editor exited with code " + code + "; VISUAL or EDITOR names another");
                }
                String after = Crontab.text(caller.read(editor.path(), Crontab.MAX_BYTES + 1));
                if (after.equals(before)) {
                    caller.err().println("scrontab: no changes were made");
                } else {
                    gateway.call(new GatewayCall.WriteCrontab(after));
                }
                editor.discard();
                return 0;
            } catch (InvalidInputException | CallException | IOException e) {
                caller.err().println("scrontab: error: " + Controls.masked(String.valueOf(e.getMessage())));
                caller.err().flush();
            }
        } while (console.window().isPresent() && Dialogue.agrees(caller, "Edit it again? (y/n) "));
        caller.err()
                .println("scrontab: your edit is kept in " + editor.path() + "; install it with scrontab "
                        + editor.path());
        return 1;
    }
}
