package io.karve.cli.sbatch;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.joboptions.OptionFiles;
import io.karve.cli.submit.Draft;
import io.karve.cli.submit.ScriptText;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.PartLines;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.script.Translations;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes a job of sbatch's command line, its variables and the script's directives, which win in that order. */
final class SbatchDraft {
    private SbatchDraft() {}

    /** A job is not quite the same for this node's cluster as for one that is reached by kubeconfig. */
    interface Drafts {
        Draft to(Gateway cluster);
    }

    /** The line is that of the whole job and its first part. */
    static Drafts of(CommandLine typed, List<CommandLine> parts, Caller caller) throws IOException {
        JobCommand sbatch = JobCommand.sbatch();
        Translation slurm = Translations.of(Dialect.SLURM);
        CommandLine variables = sbatch.fromVariables(caller.environment(), typed);
        JobRequest given = sbatch.request(typed).over(sbatch.request(variables));
        ScriptText text = text(typed, caller);
        JobScript script = JobScript.readAsSbatch(
                text.label(), text.bytes().array(), typed.over(variables).has(JobOption.IGNORE_PBS.flag()));
        CommandLine flags = typed.over(variables).over(script.directives());
        Optional<Export> asked = slurm.export(flags);
        boolean isBare = flags.last(JobOption.EXPORT.flag())
                .filter("NIL"::equalsIgnoreCase)
                .isPresent();
        boolean login = flags.last(JobOption.GET_USER_ENV.flag(), SbatchDraft::asksForLogin)
                .orElse(false);
        JobRequest request = sbatch.request(OptionFiles.hostsOf(flags, caller))
                .over(given.withFurtherParts(further(parts, script, caller)).over(script.request()));
        Optional<Environment> listed = listed(flags, caller);
        return cluster -> {
            boolean isLocal = cluster.isLocal();
            Export export = asked.or(
                            () -> script.export().map(borrowed -> new Export(isLocal, Set.of(), borrowed.assigned())))
                    .orElse(isLocal ? Export.ALL : Export.NONE);
            Environment environment = environment(export, listed, flags, caller, isLocal);
            return new Draft(slurm, text, script, flags, request, environment, login || (!export.all() && !isBare));
        };
    }

    /** As in Slurm, the command line's last part also counts for the script's parts after it. */
    private static List<JobRequest> further(List<CommandLine> typed, JobScript script, Caller caller)
            throws IOException {
        JobCommand sbatch = JobCommand.sbatch();
        var further = new ArrayList<JobRequest>();
        for (int at = 1; at < Math.max(typed.size(), script.request().parts().size()); at++) {
            CommandLine own = PartLines.OF_JOB.own(typed.get(Math.min(at, typed.size() - 1)));
            CommandLine variables = PartLines.OF_JOB.own(sbatch.fromVariables(caller.environment(), own));
            further.add(sbatch.request(OptionFiles.withHosts(own, caller)).over(sbatch.request(variables)));
        }
        return further;
    }

    private static Optional<Environment> listed(CommandLine flags, Caller caller) throws IOException {
        Optional<String> file = flags.last(JobOption.EXPORT_FILE.flag());
        return file.isEmpty()
                ? Optional.empty()
                : Optional.of(Environment.fromBytes(
                        OptionFiles.read(file.get().replaceFirst("^\\d+$", "/dev/fd/$0"), caller)));
    }

    private static Environment environment(
            Export export, Optional<Environment> listed, CommandLine flags, Caller caller, boolean isLocal) {
        // As in Slurm, settings for its commands reach the job whatever else does.
        Environment settings = caller.environment().without(name -> !isLocal || !name.startsWith("SLURM_"));
        if (listed.isEmpty()) {
            return export.all() ? export.from(caller.environment()) : settings.with(export.from(caller.environment()));
        }
        return flags.has(JobOption.EXPORT.flag())
                ? settings.with(export.from(caller.environment()))
                        .with(listed.get())
                        .with(export.assigned())
                : settings.with(listed.get());
    }

    /** As in Slurm, a plain name that is not in the working folder may be on PATH. */
    private static ScriptText file(List<String> words, Caller caller) throws IOException {
        try {
            return ScriptText.ofFile(words, caller);
        } catch (IOException missing) {
            String folders = words.getFirst().contains("/")
                    ? ""
                    : caller.environment().get("PATH").orElse("");
            for (String folder : folders.split(":", -1)) {
                var there = new ArrayList<>(words);
                there.set(0, folder + "/" + words.getFirst());
                try {
                    if (!folder.isEmpty()) {
                        return ScriptText.ofFile(there, caller);
                    }
                } catch (IOException notThere) {
                    missing.addSuppressed(notThere);
                }
            }
            throw missing;
        }
    }

    private static ScriptText text(CommandLine typed, Caller caller) throws IOException {
        Optional<String> command = typed.last(JobOption.WRAP.flag());
        if (command.isEmpty()) {
            return typed.operands().isEmpty() ? ScriptText.ofInput("sbatch", caller) : file(typed.operands(), caller);
        }
        if (!typed.operands().isEmpty()) {
            throw new InvalidInputException("--wrap takes no script, but \""
                            + typed.operands().getFirst() + "\" follows it; put quotes around the whole command")
                    .asRefusal();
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
