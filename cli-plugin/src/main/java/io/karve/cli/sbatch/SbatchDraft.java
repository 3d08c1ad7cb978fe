package io.karve.cli.sbatch;

import io.karve.cli.command.Caller;
import io.karve.cli.submit.Draft;
import io.karve.cli.submit.ScriptText;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.script.Translations;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** Makes a job of sbatch's command line, its variables and the script's directives, which win in that order. */
final class SbatchDraft {
    private SbatchDraft() {}

    static Draft of(CommandLine typed, Caller caller, boolean isLocal) throws IOException {
        JobCommand sbatch = JobCommand.sbatch();
        Translation slurm = Translations.of(Dialect.SLURM);
        CommandLine variables = sbatch.fromVariables(caller.environment(), typed);
        JobRequest given = sbatch.request(typed).over(sbatch.request(variables));
        ScriptText text = text(typed, caller);
        JobScript script = JobScript.readAsSbatch(
                text.label(), text.bytes().array(), typed.over(variables).has(JobOption.IGNORE_PBS.flag()));
        CommandLine flags = typed.over(variables).over(script.directives());
        Export export = slurm.export(flags)
                .or(() -> script.export().map(borrowed -> new Export(isLocal, Set.of(), borrowed.assigned())))
                .orElse(isLocal ? Export.ALL : Export.NONE);
        boolean login = flags.last(JobOption.GET_USER_ENV.flag(), SbatchDraft::asksForLogin)
                        .orElse(false)
                || !export.all();
        return new Draft(
                slurm, text, script, flags, given.over(script.request()), export.from(caller.environment()), login);
    }

    private static ScriptText text(CommandLine typed, Caller caller) throws IOException {
        Optional<String> command = typed.last(JobOption.WRAP.flag());
        if (command.isEmpty()) {
            return typed.operands().isEmpty()
                    ? ScriptText.ofInput("sbatch", caller)
                    : ScriptText.ofFile(typed.operands(), caller);
        }
        if (!typed.operands().isEmpty()) {
            throw new InvalidInputException("--wrap takes no script, but \""
                    + typed.operands().getFirst() + "\" follows it; put quotes around the whole command");
        }
        return ScriptText.ofCommand("--wrap", "wrap", command.get());
    }

    /** Slurm takes a timeout and a mode here. The node has its own timeout, and always makes a login's environment. */
    private static boolean asksForLogin(String value) {
        if (!value.matches("\\d*[LlSs]?")) {
            throw new InvalidInputException("expected no value, or L");
        }
        return true;
    }
}
