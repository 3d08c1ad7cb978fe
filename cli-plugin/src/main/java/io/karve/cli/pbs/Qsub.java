package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.submit.Draft;
import io.karve.cli.submit.OutputFolders;
import io.karve.cli.submit.ScriptText;
import io.karve.cli.submit.Sitting;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.pbs.Attributes;
import io.karve.jobspec.pbs.PbsFlags;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.pbs.PbsTranslation;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Submits a job, or starts a shell in one. */
public final class Qsub extends PbsCommand {
    private static final PbsTranslation PBS = new PbsTranslation();
    private static final String NAMELESS = "STDIN";
    private static final List<String> PASSED_ON = List.of("HOME", "LANG", "MAIL", "PATH", "SHELL", "TZ");
    private static final int NEVER_RAN = 3;

    public Qsub() {
        super("qsub [OPTION...] [SCRIPT | -- PROGRAM [ARGUMENT...]]", PBS.parser());
    }

    /** Where a program is given, the operands are {@code --} and then its words. */
    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        int dashes = args.contains("--") ? args.indexOf("--") : args.size();
        CommandLine line = table.parse(args.subList(0, dashes));
        List<String> program = args.subList(dashes, args.size());
        if (line.operands().size() > (program.isEmpty() ? 1 : 0) || program.size() == 1) {
            throw new InvalidInputException(
                    "give one script, or -- and a program; a script's arguments go in -F \"WORDS\"");
        }
        return program.isEmpty() ? line : new CommandLine(line.flags(), program);
    }

    @Override
    protected int perform(CommandLine typed, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        if (typed.has(PbsFlags.INTERACTIVE)) {
            caller.needOwnProcess();
        }
        Draft draft = draft(typed, caller, gateway.isLocal());
        if (typed.has(PbsFlags.INTERACTIVE)) {
            return sit(draft, caller, gateway);
        }
        var attributes = new Attributes(draft.flags());
        if (attributes.throttle().isPresent() && draft.request().array().isEmpty()) {
            throw new InvalidInputException("max_run_subjobs is for an array; add -J, or leave it out");
        }
        JobId id = draft.submit(caller, gateway, warnings(caller));
        if (!draft.asks(PbsFlags.SILENT)) {
            caller.out().println(draft.request().array().isPresent() ? PbsId.ofArray(id) : PbsId.ofJob(id));
            caller.out().flush();
        }
        return attributes.blocks() ? await(id, caller, gateway) : 0;
    }

    private static Draft draft(CommandLine typed, Caller caller, boolean isLocal) throws IOException {
        Draft draft = Draft.of(PBS, text(typed, caller), typed, Export.NONE, caller);
        if (!isLocal) {
            return draft;
        }
        var variables = new HashMap<String, String>();
        Optional<String> dir =
                draft.request().workingDir().map(given -> PbsTranslation.under(caller.workingDir() + "/", given));
        caller.environment()
                .get("HOME")
                .ifPresent(home -> variables.put("PBS_JOBDIR", caller.locate(home, dir.orElse("~"))));
        CommandLine flags = OutputFolders.marked(
                draft.flags(), List.of(PbsFlags.OUTPUT, PbsFlags.ERROR), dir.orElse(caller.workingDir()), caller);
        return draft.with(PBS.request(flags))
                .with(Draft.origin("PBS_O_", PASSED_ON, caller))
                .with(Environment.of(variables));
    }

    private static ScriptText text(CommandLine typed, Caller caller) throws IOException {
        List<String> operands = typed.operands();
        if (operands.size() > 1) {
            if (typed.has(PbsFlags.ARGUMENTS)) {
                throw new InvalidInputException("-F is for a script; put a program's arguments after it");
            }
            return ScriptText.ofProgram(NAMELESS, operands.subList(1, operands.size()));
        }
        boolean hasFile = !operands.isEmpty() && !operands.getFirst().equals("-");
        if (!hasFile && typed.has(PbsFlags.INTERACTIVE)) {
            return ScriptText.ofProgram(NAMELESS, List.of());
        }
        ScriptText text = hasFile ? ScriptText.ofFile(operands, caller) : ScriptText.ofInput(NAMELESS, caller);
        List<String> args = typed.last(PbsFlags.ARGUMENTS).stream()
                .flatMap(words -> Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)")
                        .matcher(words)
                        .results())
                .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
                .toList();
        return new ScriptText(text.label(), text.jobName(), text.bytes(), args, text.path());
    }

    /** Of a script, only the directives count. */
    private int sit(Draft draft, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        if (draft.request().array().isPresent()) {
            throw new InvalidInputException("an array cannot be interactive; leave out -I");
        }
        draft.script().warnings().forEach(warnings(caller));
        JobRequest request =
                JobRequest.fromMap(draft.submission(caller, gateway.isLocal()).options());
        var id = new AtomicReference<>("");
        int code = new Sitting(
                        request,
                        draft.text().path() == null ? draft.text().args() : List.of(),
                        draft.environment(),
                        draft.login(),
                        true)
                .run(
                        "qsub",
                        caller,
                        gateway,
                        submitted -> {
                            id.set(PbsId.ofJob(submitted));
                            say("waiting for job " + id.get() + " to start", caller);
                        },
                        _ -> say("job " + id.get() + " ready\n", caller));
        caller.out().println();
        say("job " + id.get() + " completed", caller);
        return code;
    }

    private static void say(String news, Caller caller) {
        caller.out().println("qsub: " + news);
        caller.out().flush();
    }

    private int await(JobId id, Caller caller, Gateway gateway) {
        JobView job = Draft.awaitEnd(id, false, caller, gateway);
        if (job.phase() == Phase.COMPLETED) {
            return 0;
        }
        Exit exit = job.exit();
        if (job.phase() != Phase.FAILED || exit == null) {
            complain("job " + PbsId.ofJob(id) + Draft.ending(job), caller);
        }
        return job.times().started() == null ? NEVER_RAN : exit == null ? 1 : Math.max(1, exit.shellStatus());
    }
}
