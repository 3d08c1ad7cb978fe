package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.cli.joboptions.PassedLimits;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.Window;
import java.util.List;
import java.util.Set;

/**
 * What srun's tasks run, and in what surroundings. With a kubeconfig the caller's folder and variables mean nothing on
 * the nodes, so tasks start as after a login.
 */
final class Programs {
    private static final Set<String> OF_THE_TERMINAL = Set.of("TERM", "COLORTERM");
    private static final List<JobOption> ABOUT_PIPES =
            List.of(JobOption.INPUT, JobOption.OUTPUT, JobOption.ERROR, JobOption.LABEL);

    private Programs() {}

    static StepProgram of(CommandLine line, JobRequest request, Caller caller, boolean isLocal) {
        String base = isLocal ? caller.workingDir() : "~";
        String dir = request.workingDir().map(path -> Folders.under(base, path)).orElse(base);
        Environment exported = line.last(JobOption.EXPORT.flag(), Export::parse)
                .orElse(isLocal ? Export.ALL : Export.NONE)
                .from(caller.environment());
        Window terminal =
                line.has(JobOption.PTY.flag()) ? caller.console().window().orElse(null) : null;
        return new StepProgram(
                line.operands(),
                terminal == null
                        ? exported
                        : caller.environment()
                                .without(name -> !OF_THE_TERMINAL.contains(name))
                                .with(exported),
                dir,
                request.appends(),
                PassedLimits.of(line, caller, isLocal),
                !isLocal,
                terminal);
    }

    /** Only rank 0 is heard and fed. */
    static JobRequest onTerminal(JobRequest request, CommandLine line) {
        for (JobOption option : ABOUT_PIPES) {
            if (line.has(option.flag())) {
                throw new InvalidInputException(option.flag().name() + " and --pty contradict each other; keep one");
            }
        }
        return request.with(Field.INPUT, "0").with(Field.OUTPUT, "0");
    }
}
