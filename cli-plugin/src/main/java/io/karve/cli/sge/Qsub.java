package io.karve.cli.sge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.selection.DialectCommand;
import io.karve.cli.submit.Draft;
import io.karve.cli.submit.ScriptText;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.sge.Demands;
import io.karve.jobspec.sge.SgeOption;
import io.karve.jobspec.sge.SgeTranslation;
import io.karve.jobspec.sge.SgeValues;
import io.karve.jobspec.sge.TaskRange;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Submits a job as Grid Engine does, and waits for it if asked. */
public final class Qsub extends DialectCommand {
    private static final SgeTranslation SGE = new SgeTranslation();
    private static final String DEFAULTS = ".sge_request";
    private static final List<String> PASSED_ON = List.of("HOME", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ");

    public Qsub() {
        super("qsub [OPTION...] [SCRIPT [ARGUMENT...]]", SGE.parser());
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(Glossary.of("Resources of -l, beside the site's own", Demands.names())
                .refusing(String.join(" ", Demands.OF_PROCESSES), Demands.BY_ULIMIT));
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        return table.parseUntilOperand(args);
    }

    @Override
    protected int perform(CommandLine typed, Caller caller, Gateway gateway) throws IOException {
        CommandLine defaults = defaults(caller);
        ScriptText text = textOf(typed.over(defaults), caller);
        Consumer<String> warn = warnings(caller);
        JobScript script = text.read(SGE);
        if (isOn(script.directives(), SgeOption.BINARY, false)) {
            warn.accept("-b y means nothing in a script; give it on the command line");
        }
        CommandLine flags = Paths.settled(typed.over(script.directives()).over(defaults), caller, gateway);
        Optional<TaskRange> tasks = flags.last(SgeOption.TASKS.flag(), TaskRange::parse);
        if (tasks.isEmpty() && flags.has(SgeOption.THROTTLE.flag())) {
            throw new InvalidInputException("-tc limits the tasks of an array; give -t too");
        }
        JobRequest request = SGE.request(flags).changed(Predecessors.field(flags, caller, gateway, warn));
        Export export = SGE.export(flags).orElseThrow();
        var draft = new Draft(SGE, text, script, flags, request, environment(export, caller), !export.all());
        JobId id = draft.submit(caller, gateway, warn);
        String number = id + tasks.map(range -> "." + range).orElse("");
        String name = Controls.masked(request.name().orElse(text.jobName()));
        caller.out()
                .println(
                        flags.has(SgeOption.TERSE.flag())
                                ? number
                                : "Your job" + (tasks.isPresent() ? "-array " : " ") + number + " (\"" + name
                                        + "\") has been submitted");
        return isOn(flags, SgeOption.SYNC, false) ? await(id, caller, gateway) : 0;
    }

    private static boolean isOn(CommandLine line, SgeOption option, boolean unsaid) {
        return line.last(option.flag(), SgeValues::truth).orElse(unsaid);
    }

    private static ScriptText textOf(CommandLine typed, Caller caller) throws IOException {
        List<String> words = typed.operands();
        if (!isOn(typed, SgeOption.BINARY, false)) {
            return words.isEmpty() || words.equals(List.of("-"))
                    ? ScriptText.ofInput("STDIN", caller)
                    : ScriptText.ofFile(words, caller);
        }
        if (words.isEmpty() || words.getFirst().isBlank()) {
            throw new InvalidInputException("-b y needs a command");
        }
        String program = words.getFirst().strip().split("[\\s;]", 2)[0];
        String name = program.substring(program.lastIndexOf('/') + 1);
        return isOn(typed, SgeOption.THROUGH_SHELL, true)
                ? ScriptText.ofCommand("the command", name, String.join(" ", words))
                : ScriptText.ofProgram(name, words);
    }

    /** Those of the file at home, and then of that in the current folder. Their lines are directives without the mark. */
    private static CommandLine defaults(Caller caller) {
        var files = new LinkedHashSet<String>();
        caller.environment().get("HOME").ifPresent(home -> files.add(home + "/" + DEFAULTS));
        files.add(caller.workingDir() + "/" + DEFAULTS);
        var line = CommandLine.EMPTY;
        for (String file : files) {
            try {
                String marked =
                        "#$ " + new String(caller.read(file, JobScript.MAX_BYTES), UTF_8).replace("\n", "\n#$ ");
                line = JobScript.read(file, marked.getBytes(UTF_8), SGE)
                        .directives()
                        .over(line);
            } catch (IOException e) {
                // Most users have none.
            }
        }
        return line;
    }

    private static Environment environment(Export export, Caller caller) {
        return export.from(caller.environment().without(SgeTranslation::describesASubmission))
                .with(Draft.origin("SGE_O_", PASSED_ON, caller));
    }

    /** A signal cancels the job, whose end then ends the wait. */
    private static int await(JobId id, Caller caller, Gateway gateway) {
        caller.out().flush();
        caller.forwardSignals(_ -> gateway.change(JobFilter.of(List.of(id)), GatewayCall.JobChange.CANCEL));
        JobView job = Draft.awaitEnd(id, false, caller, gateway);
        if (job.phase() == Phase.COMPLETED) {
            caller.out().println("Job " + id + " exited with exit code 0.");
            return 0;
        }
        Exit exit = job.exit();
        if (job.phase() == Phase.FAILED && exit != null && exit.code() != 0) {
            caller.err().println("Job " + id + " exited with exit code " + exit.code() + ".");
            return exit.code();
        }
        caller.err().println("Job " + id + Draft.ending(job));
        return 1;
    }
}
