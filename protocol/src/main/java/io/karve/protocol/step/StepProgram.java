package io.karve.protocol.step;

import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.ProcessLimits;
import java.util.List;

/**
 * What a step's tasks run. A task that cannot start says why on its stderr and exits as in a shell: 127 or 126 for the
 * program, else 1.
 *
 * @param append whether output files are appended to; if not, a file is emptied once, by the step's first task to name it
 */
public record StepProgram(
        List<String> command, Environment environment, String workingDir, boolean append, ProcessLimits limits) {}
