package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.submit.Draft;
import io.karve.cli.submit.OutputFolders;
import io.karve.cli.submit.ScriptText;
import io.karve.cli.submit.Sitting;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.lsf.BsubOption;
import io.karve.jobspec.lsf.LsfTranslation;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Submits a script from standard input, or a command. */
public final class Bsub extends LsfCommand {
    private static final List<Flag> OUTPUTS = Stream.of(
                    BsubOption.OUTPUT, BsubOption.OUTPUT_ANEW, BsubOption.ERROR, BsubOption.ERROR_ANEW)
            .map(BsubOption::flag)
            .toList();

    public Bsub() {
        super("bsub [OPTION...] [COMMAND [ARGUMENT...]]", LsfTranslation.PARSER);
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        return table.parseUntilOperand(args);
    }

    @Override
    protected int perform(CommandLine typed, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        boolean interactive = typed.has(BsubOption.INTERACTIVE.flag()) || typed.has(BsubOption.TERMINAL.flag());
        if (interactive) {
            caller.needOwnProcess();
        }
        var lsf = new LsfTranslation(new CallersSite(caller, gateway));
        Draft draft;
        JobId id;
        try {
            draft = draft(lsf, Submitted.text(typed.operands(), interactive, caller), typed, caller, gateway);
            if (interactive) {
                refuseThoseOfScripts(draft);
                return sit(draft, caller, gateway);
            }
            id = draft.submit(caller, gateway, warnings(caller));
        } catch (InvalidInputException e) {
            throw refusal(e);
        } catch (CallException e) {
            throw e.kind() == CallException.Kind.INVALID && !interactive ? refusal(e) : e;
        }
        announce(id, draft, caller, gateway);
        return draft.asks(BsubOption.WAIT.flag()) ? await(id, caller, gateway) : 0;
    }

    private static InvalidInputException refusal(RuntimeException cause) {
        return new InvalidInputException(cause.getMessage() + ". Job not submitted.");
    }

    private Draft draft(LsfTranslation lsf, ScriptText text, CommandLine typed, Caller caller, Gateway gateway) {
        Export unsaid = gateway.isLocal() ? Export.ALL : Export.NONE;
        Draft read = Draft.of(lsf, text, typed, unsaid, caller);
        CommandLine flags = read.flags();
        if (gateway.isLocal()) {
            flags = OutputFolders.marked(
                    flags, OUTPUTS, read.request().workingDir().orElse("."), caller);
        }
        Set<String> named = lsf.export(flags).orElse(unsaid).names();
        return new Draft(
                lsf,
                text,
                read.script(),
                flags,
                lsf.request(flags, false, warnings(caller)),
                read.environment().without(name -> named.contains("~" + name)),
                read.login());
    }

    /** Only the cluster knows which queue a job went to. The job exists even if it cannot say. */
    private static void announce(JobId id, Draft draft, Caller caller, Gateway gateway) {
        List<String> asked = draft.request().partitions();
        String queue =
                asked.isEmpty() ? "default queue <" + queueOf(id, gateway) + ">" : "queue <" + asked.getFirst() + ">";
        caller.out().println("Job <" + id + "> is submitted to " + queue + ".");
        caller.out().flush();
    }

    private static String queueOf(JobId id, Gateway gateway) {
        try {
            return gateway.jobs(JobFilter.of(List.of(id))).stream()
                    .map(JobView::partition)
                    .findFirst()
                    .orElse("");
        } catch (CallException _) {
            return "";
        }
    }

    private int await(JobId id, Caller caller, Gateway gateway) {
        say("<<Waiting for dispatch ...>>", caller);
        JobView job = Draft.awaitEnd(id, false, caller, gateway);
        say("<<Job is finished>>", caller);
        Exit exit = job.exit();
        if (exit == null && job.phase() != Phase.COMPLETED) {
            complain(job.message(), caller);
        }
        return job.phase() == Phase.COMPLETED ? 0 : exit == null || exit.isSuccess() ? FAILED : exit.shellStatus();
    }

    private static void refuseThoseOfScripts(Draft draft) {
        for (BsubOption option : EnumSet.of(
                BsubOption.INPUT,
                BsubOption.OUTPUT,
                BsubOption.OUTPUT_ANEW,
                BsubOption.ERROR,
                BsubOption.ERROR_ANEW,
                BsubOption.RERUN,
                BsubOption.WAIT)) {
            if (draft.asks(option.flag())) {
                throw new InvalidInputException(option.flag().name() + " is for a batch job, and does not go with -I");
            }
        }
        if (draft.request().array().isPresent()) {
            throw new InvalidInputException("an array cannot be interactive");
        }
    }

    private static int sit(Draft draft, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        List<String> words = draft.flags().operands();
        var sitting = new Sitting(
                JobRequest.fromMap(draft.submission(caller, gateway.isLocal()).options()),
                words.isEmpty() ? words : List.of("/bin/sh", "-c", Submitted.line(words)),
                draft.environment(),
                draft.login() || !gateway.isLocal(),
                draft.asks(BsubOption.TERMINAL.flag()));
        return sitting.run(
                "bsub",
                caller,
                gateway,
                id -> {
                    announce(id, draft, caller, gateway);
                    say("<<Waiting for dispatch ...>>", caller);
                },
                job -> say("<<Starting on " + job.nodes().getFirst() + ">>", caller));
    }

    private static void say(String news, Caller caller) {
        caller.err().println(news);
        caller.err().flush();
    }
}
