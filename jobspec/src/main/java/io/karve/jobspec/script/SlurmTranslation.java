package io.karve.jobspec.script;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import java.util.List;
import java.util.Optional;

/** sbatch's table of options, as the reader of scripts sees it. */
final class SlurmTranslation implements Translation {
    @Override
    public Dialect dialect() {
        return Dialect.SLURM;
    }

    @Override
    public FlagParser parser() {
        return JobCommand.sbatch().parser();
    }

    @Override
    public JobRequest request(CommandLine line) {
        return JobCommand.sbatch().request(line);
    }

    @Override
    public Optional<Export> export(CommandLine line) {
        return line.last(JobOption.EXPORT.flag(), Export::parse);
    }

    @Override
    public List<Flag> onlyForCommandLine() {
        return List.of(JobOption.WRAP.flag(), JobOption.DRY_RUN.flag());
    }

    @Override
    public List<Flag> notForAppliedJobs() {
        return List.of(
                JobOption.TEST_ONLY.flag(),
                JobOption.NODE_FILE.flag(),
                JobOption.EXPORT_FILE.flag(),
                JobOption.CLUSTERS.flag(),
                JobOption.PROPAGATE.flag());
    }
}
