package io.karve.cli.sbatch;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.joboptions.Echo;
import io.karve.cli.multicluster.Member;
import io.karve.cli.selection.ProgramOptions;
import io.karve.cli.submit.Draft;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.PartLines;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Submits a job, and waits for it if asked. */
public final class Sbatch implements Command {
    private static final String USAGE = """
            Usage: sbatch [OPTION...] [: OPTION...]... [SCRIPT [ARGUMENT...]]
            Submits the script, or standard input. Options win over SBATCH_* variables, and those over #SBATCH lines.

            """;

    @Override
    public List<Flag> flags() {
        return JobCommand.sbatch().parser().all();
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(Glossary.of("Variables", JobCommand.sbatch().honouredVariables()));
    }

    @Override
    public int run(List<String> args, Caller caller, Gateway own) throws IOException {
        Optional<List<CommandLine>> typed =
                ProgramOptions.read(USAGE, JobCommand.sbatch(), PartLines.OF_JOB, args, caller);
        if (typed.isEmpty()) {
            return 0;
        }
        CommandLine words = JobManifest.withoutFormat(typed.get().getFirst());
        var destination = new Destination(words, caller, own);
        SbatchDraft.Drafts drafts = SbatchDraft.of(words, typed.get(), caller);
        Draft draft = drafts.to(own);
        boolean quiet = draft.asks(JobOption.QUIET.flag());
        Consumer<String> warn = quiet ? _ -> {} : warning -> Command.complain("sbatch", "warning: " + warning, caller);
        if (draft.asks(JobOption.DRY_RUN.flag())) {
            caller.out().print(new JobManifest(draft, caller, own.isLocal(), warn).yaml());
            return 0;
        }
        Member chosen = destination.choose(draft, drafts, warn);
        Gateway gateway = chosen.gateway();
        Optional<String> cluster = chosen.givenName();
        if (gateway.isLocal() != own.isLocal()) {
            draft = drafts.to(gateway);
        }
        Echo.options("sbatch", draft.flags(), caller);
        if (draft.asks(JobOption.TEST_ONLY.flag())) {
            draft.script().warnings().forEach(warn);
            Echo.forecast("sbatch", draft.submission(caller, gateway.isLocal()), caller, gateway);
            if (destination.hadAChoice()) {
                Command.complain("sbatch", "it would go to cluster " + chosen.name(), caller);
            }
            return 0;
        }
        JobId id = destination.submit(draft, chosen, warn);
        if (draft.asks(JobOption.PARSABLE.flag())) {
            caller.out().println(id + cluster.map(name -> ";" + name).orElse(""));
        } else if (!quiet) {
            caller.out()
                    .println("Submitted batch job " + id
                            + cluster.map(name -> " on cluster " + name).orElse(""));
        }
        caller.out().flush();
        return draft.asks(JobOption.WAIT.flag()) ? await(id, quiet, caller, gateway) : 0;
    }

    /** The script's exit code, or 1 for a job that failed in any other way. */
    private static int await(JobId id, boolean quiet, Caller caller, Gateway gateway) {
        JobView job = Draft.awaitEnd(id, quiet, caller, gateway);
        if (job.phase() == Phase.COMPLETED) {
            return 0;
        }
        caller.err().println("sbatch: job " + id + Draft.ending(job));
        Exit exit = job.exit();
        return exit == null || exit.code() == 0 ? 1 : exit.code();
    }
}
