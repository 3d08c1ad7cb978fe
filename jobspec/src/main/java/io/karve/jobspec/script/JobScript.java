package io.karve.jobspec.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A script that is fit to run, and what its directives ask for. Reading its bytes again gives the same bytes and request.
 *
 * @param bytes as submitted, less a byte-order mark, CRLF line ends and blanks before the {@code #!}
 * @param directives all their flags but those of a heterogeneous job's later parts, with those that set no field, such as --export and --wait
 * @param warnings about lines that look like directives and are not; the command prints them itself
 */
public record JobScript(
        Bytes bytes, JobRequest request, CommandLine directives, Optional<Export> export, List<String> warnings) {
    /** Half of the megabyte that a Job may take in etcd; the rest is for its environment. */
    public static final int MAX_BYTES = 512 << 10;

    /** An interactive job's. */
    public static final JobScript NONE =
            new JobScript(Bytes.EMPTY, JobRequest.EMPTY, CommandLine.EMPTY, Optional.empty(), List.of());

    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
    private static final Pattern CRLF = Pattern.compile("(?<!\r)\r++\n|(?<!\r)\r++\\z");

    /** The name is what messages call the script, such as its file's name. */
    public static JobScript read(String name, byte[] submitted, Translation translation) {
        if (translation.dialect() == Dialect.SLURM) {
            return readAsSbatch(name, submitted, false);
        }
        byte[] bytes = cleaned(name, submitted);
        return of(name, bytes, MarkedLine.in(submitted), translation);
    }

    public static JobScript read(String name, byte[] submitted) {
        return readAsSbatch(name, submitted, false);
    }

    /** With its #BSUB or #PBS lines, unless the caller or a directive says --ignore-pbs. */
    public static JobScript readAsSbatch(String name, byte[] submitted, boolean ignorePbs) {
        byte[] bytes = cleaned(name, submitted);
        List<MarkedLine> lines = MarkedLine.in(submitted);
        Translation slurm = Translations.of(Dialect.SLURM);
        JobScript plain = of(name, bytes, lines, slurm);
        Set<Dialect> found = dialectsOf(lines);
        if (!found.contains(Dialect.PBS) && !found.contains(Dialect.LSF)) {
            return plain;
        }
        boolean ignored = ignorePbs || plain.directives().has(JobOption.IGNORE_PBS.flag());
        List<Dialect> others = BorrowedDirectives.among(found, ignored);
        JobScript own = of(
                name,
                bytes,
                lines.stream()
                        .filter(line -> line.dialect().filter(others::contains).isEmpty())
                        .toList(),
                slurm);
        return ignored ? own : BorrowedDirectives.addTo(own, name, lines, Translations.of(others.getFirst()));
    }

    private static JobScript of(String name, byte[] bytes, List<MarkedLine> lines, Translation translation) {
        var directives = new Directives(name, translation);
        lines.forEach(directives::read);
        List<CommandLine> parts = directives.parts();
        CommandLine flags = parts.getFirst();
        JobRequest request = parts.size() == 1
                ? translation.request(flags)
                : JobCommand.sbatch().request(parts);
        return new JobScript(new Bytes(bytes), request, flags, translation.export(flags), directives.warnings());
    }

    /** Those whose directives stand before the script's first command, or else Grid Engine, whose may stand anywhere. */
    public static Set<Dialect> dialectsOf(byte[] submitted) {
        return dialectsOf(MarkedLine.in(submitted));
    }

    private static Set<Dialect> dialectsOf(List<MarkedLine> lines) {
        var found = EnumSet.noneOf(Dialect.class);
        for (MarkedLine line : lines) {
            if (line.firstCommand() == 0 && line.hasOption()) {
                line.dialect().ifPresent(found::add);
            }
        }
        if (found.isEmpty() && lines.stream().anyMatch(line -> line.dialect().equals(Optional.of(Dialect.SGE)))) {
            found.add(Dialect.SGE);
        }
        return found;
    }

    private static byte[] cleaned(String name, byte[] submitted) {
        try {
            return InvalidInputException.at(name, () -> cleaned(submitted));
        } catch (InvalidInputException e) {
            throw e.asRefusal();
        }
    }

    private static byte[] cleaned(byte[] submitted) {
        if (submitted.length > MAX_BYTES) {
            throw new InvalidInputException("the script is over the limit of " + (MAX_BYTES >> 10)
                    + " KiB; keep data and programs in files of their own");
        }
        // One char per byte, so that any encoding survives.
        String text = new String(submitted, ISO_8859_1);
        if (text.startsWith("\u00ff\u00fe") || text.startsWith("\u00fe\u00ff")) {
            throw new InvalidInputException("the script is saved as UTF-16; save it as UTF-8");
        }
        if (text.contains("\0")) {
            throw new InvalidInputException(
                    "this is a binary file, not a script; run a program from a script, or with sbatch --wrap=PROGRAM");
        }
        int start = 0;
        while (text.startsWith(BYTE_ORDER_MARK, start)) {
            start += BYTE_ORDER_MARK.length();
        }
        text = text.substring(start);
        if (text.isBlank()) {
            throw new InvalidInputException("the script is empty");
        }
        if (!text.strip().contains("\n") && text.strip().contains("\r")) {
            throw new InvalidInputException("the script's lines end in CR alone; save it with Unix line ends (LF)");
        }
        if (text.stripLeading().startsWith("#!")) {
            text = text.stripLeading();
        }
        return (hasCrlfLineEnds(text) ? CRLF.matcher(text).replaceAll("\n") : text).getBytes(ISO_8859_1);
    }

    /** A few CRLFs further down in an ordinary file are its data, as in a here-document, and are kept. */
    private static boolean hasCrlfLineEnds(String text) {
        if (!text.contains("\r\n")) {
            return false;
        }
        List<String> lines = List.of(text.split("\n", 0));
        return lines.getFirst().endsWith("\r")
                || 2 * lines.stream().filter(line -> line.endsWith("\r")).count() > lines.size();
    }
}
