package io.karve.cli.submit;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.cli.joboptions.PassedLimits;
import io.karve.cli.waiting.WaitLine;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.link.CallException;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A job that is being put together, in any dialect.
 *
 * @param flags those of the directives, then those that the command was given
 * @param request without the dialect's defaults
 * @param login whether the environment goes on top of the user's login environment
 */
public record Draft(
        Translation translation,
        ScriptText text,
        JobScript script,
        CommandLine flags,
        JobRequest request,
        Environment environment,
        boolean login) {

    /** Translates directives and command line as one line. {@code unsaid} is what is exported unless the flags say. */
    public static Draft of(Translation translation, ScriptText text, CommandLine typed, Export unsaid, Caller caller) {
        JobScript script = text.read(translation);
        CommandLine flags = typed.over(script.directives());
        Export export = translation.export(flags).orElse(unsaid);
        return new Draft(
                translation,
                text,
                script,
                flags,
                translation.request(flags),
                export.from(caller.environment()),
                !export.all());
    }

    public Draft with(JobRequest other) {
        return new Draft(translation, text, script, flags, other, environment, login);
    }

    /** With these variables added, and winning. */
    public Draft with(Environment variables) {
        return new Draft(translation, text, script, flags, request, environment.with(variables), login);
    }

    public boolean asks(Flag flag) {
        return flags.has(flag);
    }

    /** Those of these variables that the caller has, each with the prefix before its name, as in PBS_O_HOME. */
    public static Environment origin(String prefix, List<String> names, Caller caller) {
        var variables = new HashMap<String, String>();
        names.forEach(name -> caller.environment().get(name).ifPresent(value -> variables.put(prefix + name, value)));
        return Environment.of(variables);
    }

    /** The caller's folder as a job sees it. With a kubeconfig it means nothing on the nodes, and is the user's home. */
    public static String submitDir(Caller caller, boolean isLocal) {
        return isLocal ? caller.workingDir() : "~";
    }

    public Submission submission(Caller caller, boolean isLocal) {
        String dir = submitDir(caller, isLocal);
        JobRequest named = request.name().isEmpty() ? request.with(Field.NAME, printable(text.jobName())) : request;
        JobRequest whole = translation.completed(named, dir).withTimesAsOf(ZonedDateTime.now(caller.zone()));
        Optional<String> start = whole.workingDir();
        if (start.isPresent()) {
            whole = whole.with(Field.WORKING_DIR, Folders.under(dir, start.get()));
        }
        String path = text.path();
        return new Submission(
                whole.toMap(),
                new Batch(
                        script.bytes(),
                        text.args(),
                        environment,
                        login || !isLocal,
                        PassedLimits.of(flags, caller, isLocal)),
                caller.host(),
                isLocal ? dir : null,
                path == null ? null : printable(path.startsWith("/") ? path : caller.workingDir() + "/" + path));
    }

    /** Sends the job. The script's warnings and the cluster's go to {@code warn}. */
    public JobId submit(Caller caller, Gateway gateway, Consumer<String> warn) {
        Submission submission = submission(caller, gateway.isLocal());
        script.warnings().forEach(warn);
        try {
            GatewayCall.Submitted submitted = gateway.call(new GatewayCall.Submit(RetryKey.next(), submission));
            submitted.warnings().forEach(warning -> warn.accept(Rewording.of(warning, translation.dialect())));
            return submitted.id();
        } catch (CallException e) {
            throw new CallException(e.kind(), Rewording.of(e.getMessage(), translation.dialect()));
        }
    }

    /** Waits for as long as it takes. */
    public static JobView awaitEnd(JobId id, boolean quiet, Caller caller, Gateway gateway) {
        try (var status = new WaitLine(id, caller, gateway)) {
            if (!quiet) {
                status.show();
            }
            JobView job;
            do {
                job = gateway.callPatiently(new GatewayCall.AwaitJob(id));
            } while (!job.phase().isFinal());
            return job;
        }
    }

    /** What follows the name of a job that did not complete. */
    public static String ending(JobView job) {
        return " ended as " + job.phase() + (job.message().isEmpty() ? "" : ": " + Controls.masked(job.message()));
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "_");
    }
}
