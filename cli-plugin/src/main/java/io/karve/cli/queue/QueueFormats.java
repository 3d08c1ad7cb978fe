package io.karve.cli.queue;

import io.karve.cli.command.Caller;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobVacancies;
import io.karve.cli.jobs.StepColumn;
import io.karve.cli.table.Column;
import io.karve.cli.table.Export;
import io.karve.cli.table.Format;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import java.util.List;
import java.util.Optional;

/** The columns that squeue's options and variables ask for. */
final class QueueFormats {
    static final Flag LONG = Flag.of("-l, --long", "add the state's full name and the time limit");
    static final Flag START = Flag.of("--start", "when and where waiting jobs should start");
    static final Flag ONLY_STATE = Flag.of("--only-job-state", "only the id and the state");
    static final Flag LETTERS = Flag.of("-o, --format=FORMAT", "columns by letter, as in \"%.18i %j\"");
    static final Flag NAMES = Flag.of("-O, --Format=FORMAT", "columns by name, as in jobid:.18,name");

    static final List<Column> OF_JOBS = JobVacancies.ofQueue().after(JobColumn.ALL);

    private QueueFormats() {}

    static Format<Column> ofJobs(CommandLine line, Caller caller) {
        return Format.of(line.last(LETTERS), line.last(NAMES), OF_JOBS)
                .or(() -> preset(line).map(letters -> Format.ofLetters(letters, OF_JOBS)))
                .or(() -> Format.of(variable("SQUEUE_FORMAT", caller), variable("SQUEUE_FORMAT2", caller), OF_JOBS))
                .orElseGet(() -> Format.ofLetters("%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R", OF_JOBS));
    }

    static boolean isChosen(CommandLine line, Caller caller) {
        return line.has(LETTERS)
                || line.has(NAMES)
                || line.has(ONLY_STATE)
                || variable("SQUEUE_FORMAT", caller)
                        .or(() -> variable("SQUEUE_FORMAT2", caller))
                        .isPresent();
    }

    private static Optional<String> variable(String name, Caller caller) {
        return caller.environment().nonEmpty(name);
    }

    private static Optional<String> preset(CommandLine line) {
        if (line.has(START)) {
            return Optional.of("%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R");
        }
        if (line.has(LONG)) {
            return Optional.of("%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R");
        }
        return line.has(ONLY_STATE) ? Optional.of("%.18i %.2t") : Optional.empty();
    }

    static Format<Column> ofSteps(CommandLine line) {
        List<Column> columns = JobVacancies.ofSteps().after(StepColumn.ALL);
        return Format.of(line.last(LETTERS), line.last(NAMES), columns)
                .orElseGet(() -> Format.ofLetters("%.15i %.8j %.9P %.8u %.9M %N", columns));
    }

    static boolean isWhole(CommandLine line) {
        return Export.isWhole(line, LETTERS, NAMES, ONLY_STATE);
    }
}
