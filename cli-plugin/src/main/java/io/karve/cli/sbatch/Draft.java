package io.karve.cli.sbatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/**
 * A job that is ready to be sent.
 *
 * @param flags those of the directives, the variables and the command line, in that order
 */
record Draft(Submission submission, CommandLine flags, List<String> warnings) {
    private static final String STDIN_NAME = "sbatch";

    static Draft of(CommandLine typed, Caller caller, boolean isLocal) throws IOException {
        JobCommand sbatch = JobCommand.sbatch();
        CommandLine variables = sbatch.fromVariables(caller.environment(), typed);
        JobRequest given = sbatch.request(typed).over(sbatch.request(variables));
        JobScript script = script(typed, caller);
        CommandLine flags = typed.over(variables).over(script.directives());

        JobRequest request = given.over(script.request()).withTimesAsOf(ZonedDateTime.now(caller.zone()));
        if (request.name().isEmpty()) {
            request = request.with(Field.NAME, defaultName(typed));
        }
        Optional<String> relativeDir = request.workingDir().filter(dir -> !dir.startsWith("/") && !dir.startsWith("~"));
        if (relativeDir.isPresent()) {
            request = request.with(Field.WORKING_DIR, (isLocal ? caller.workingDir() : "~") + "/" + relativeDir.get());
        }

        Export export = flags.last(JobOption.EXPORT.flag(), Export::parse).orElse(isLocal ? Export.ALL : Export.NONE);
        boolean login =
                flags.last(JobOption.GET_USER_ENV.flag(), Draft::asksForLogin).orElse(false)
                        || !export.all()
                        || !isLocal;
        List<String> args = typed.operands().stream().skip(1).toList();
        var batch = new Batch(
                script.bytes(),
                args,
                export.from(caller.environment()),
                login,
                isLocal ? caller.limits() : ProcessLimits.DEFAULT);

        var submission = new Submission(
                request.toMap(),
                batch,
                caller.host(),
                isLocal ? caller.workingDir() : null,
                typed.operands().stream()
                        .findFirst()
                        .map(path -> path.startsWith("/") ? path : caller.workingDir() + "/" + path)
                        .map(Draft::printable)
                        .orElse(null));
        return new Draft(submission, flags, script.warnings());
    }

    boolean asks(JobOption option) {
        return flags.has(option.flag());
    }

    private static JobScript script(CommandLine typed, Caller caller) throws IOException {
        Optional<String> command = typed.last(JobOption.WRAP.flag());
        if (command.isPresent()) {
            if (!typed.operands().isEmpty()) {
                throw new InvalidInputException("--wrap takes no script, but \""
                        + typed.operands().getFirst() + "\" follows it; put quotes around the whole command");
            }
            return JobScript.read("--wrap", ("#!/bin/sh\n" + command.get() + "\n").getBytes(UTF_8));
        }
        // One byte past the limit is enough to refuse, however long the input.
        int limit = JobScript.MAX_BYTES + 1;
        if (typed.operands().isEmpty()) {
            return JobScript.read("standard input", caller.in().readNBytes(limit));
        }
        String path = typed.operands().getFirst();
        try {
            return JobScript.read(path, caller.read(path, limit));
        } catch (IOException e) {
            throw new IOException("Unable to open file " + e.getMessage(), e);
        }
    }

    private static String defaultName(CommandLine typed) {
        if (typed.has(JobOption.WRAP.flag())) {
            return "wrap";
        }
        String path = typed.operands().isEmpty() ? STDIN_NAME : typed.operands().getFirst();
        return printable(path.substring(path.lastIndexOf('/') + 1));
    }

    private static String printable(String path) {
        return path.replaceAll("\\p{Cc}", "_");
    }

    /** Slurm takes a timeout and a mode here. The node has its own timeout, and always makes a login's environment. */
    private static boolean asksForLogin(String value) {
        if (!value.matches("\\d*[LlSs]?")) {
            throw new InvalidInputException("expected no value, or L");
        }
        return true;
    }
}
