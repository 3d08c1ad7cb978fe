package io.karve.jobspec.script;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** sbatch reads a script's #BSUB lines, or else its #PBS lines, and they win over #SBATCH. The job stays a Slurm job. */
final class BorrowedDirectives {
    private static final List<Dialect> READ = List.of(Dialect.LSF, Dialect.PBS);

    private BorrowedDirectives() {}

    /** Those whose lines sbatch does not warn of: the one that it reads, or all that it was told to pass over. */
    static List<Dialect> among(Set<Dialect> found, boolean ignored) {
        return READ.stream()
                .filter(found::contains)
                .limit(ignored ? READ.size() : 1)
                .toList();
    }

    /** A script that was written for both schedulers needs only its #SBATCH lines, so the others' faults are warnings. */
    static JobScript addTo(JobScript own, String name, List<MarkedLine> lines, Translation other) {
        var directives = new Directives(name, other);
        String mark = "#" + other.dialect().mark();
        try {
            lines.stream()
                    .filter(line -> line.dialect().equals(Optional.of(other.dialect())))
                    .forEach(directives::read);
            CommandLine flags = directives.flags();

            Optional<Export> export = other.export(flags).map(asked -> new Export(true, Set.of(), asked.assigned()));
            return new JobScript(
                    own.bytes(),
                    other.requestOfSbatch(flags).over(own.request()),
                    own.directives(),
                    own.export().or(() -> export),
                    Stream.concat(own.warnings().stream(), directives.warnings().stream())
                            .toList());
        } catch (InvalidInputException e) {
            if (own.directives().flags().isEmpty()) {
                throw new InvalidInputException(
                        e.getMessage() + " (sbatch reads " + mark + " lines unless --ignore-pbs is given)");
            }
            String warning = "the " + mark + " lines are taken as comments: " + e.getMessage();
            return new JobScript(
                    own.bytes(),
                    own.request(),
                    own.directives(),
                    own.export(),
                    Stream.concat(own.warnings().stream(), Stream.of(warning)).toList());
        }
    }
}
