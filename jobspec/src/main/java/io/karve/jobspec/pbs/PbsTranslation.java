package io.karve.jobspec.pbs;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.Forms;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The jobs of PBS and Torque. */
public final class PbsTranslation implements Translation {
    private static final int MOST_PRIORITY = 1023;

    @Override
    public Dialect dialect() {
        return Dialect.PBS;
    }

    @Override
    public FlagParser parser() {
        return PbsFlags.PARSER;
    }

    @Override
    public JobRequest request(CommandLine line) {
        JobRequest request = withoutFiles(line);
        return new OutputNames(line, request.array().isPresent()).applyTo(request, true);
    }

    @Override
    public JobRequest requestOfSbatch(CommandLine line) {
        if (new Attributes(line).blocks()) {
            throw new InvalidInputException("block is for qsub; use --wait");
        }
        JobRequest request = withoutFiles(line);
        return new OutputNames(line, request.array().isPresent()).applyTo(request, false);
    }

    private static JobRequest withoutFiles(CommandLine line) {
        JobRequest request = new ResourceList(line).request();
        for (CommandLine.Given given : line.flags()) {
            JobRequest before = request;
            request = given.parse(value -> apply(before, given.flag(), value, line));
        }
        return new Attributes(line).applyTo(request);
    }

    private static JobRequest apply(JobRequest request, Flag flag, String value, CommandLine line) {
        return switch (flag.name()) {
            case "-a" -> request.with(Field.BEGIN, Units.date(value));
            case "-A" -> request.with(Field.ACCOUNT, value);
            case "-P" -> request.with(line.has(PbsFlags.ACCOUNT) ? Field.COMMENT : Field.ACCOUNT, value);
            case "-c" -> {
                var _ = Forms.require(value, "n|u|none", "expected n; for checkpoints use sbatch --checkpoint-signal");
                yield request;
            }
            case "-d" ->
                request.with(
                        Field.WORKING_DIR,
                        Forms.require(OutputNames.path(value), "[^$]*", "expected a path with no variable but $HOME"));
            case "-h" -> request.with(Field.HOLD, "true");
            case "-J", "-t" -> request.with(Field.ARRAY, value);
            case "-m" -> request.with(Field.MAIL_TYPE, occasions(value));
            case "-M" -> request.with(Field.MAIL_USER, value);
            case "-n" -> request.with(Field.EXCLUSIVE, "true");
            case "-N" ->
                request.with(
                        Field.NAME,
                        Forms.require(
                                value, "[^/]*", "expected a name without /, since the job's files are named after it"));
            case "-p" ->
                request.with(Field.NICE, Integer.toString(-Numbers.parse(value, -MOST_PRIORITY - 1, MOST_PRIORITY)));
            case "-q" -> value.startsWith("@") ? request : request.with(Field.PARTITION, value.split("@", 2)[0]);
            case "-r" ->
                request.with(
                        Field.REQUEUE,
                        Boolean.toString(
                                Forms.require(value, "y|n", "expected y or n").equals("y")));
            case "-S" ->
                request.with(
                        Field.SHELL, Forms.require(value, "/[^@,]*", "expected one absolute path, for every node"));
            default -> request;
        };
    }

    private static String occasions(String letters) {
        return Forms.require(letters, "[np]|[abefj]++", "expected n, or some of a, b, e and j")
                .chars()
                .mapToObj(letter -> switch (letter) {
                    case 'a', 'f' -> "FAIL";
                    case 'b' -> "BEGIN";
                    case 'e' -> "END";
                    case 'j' -> "ARRAY_TASKS";
                    default -> "NONE";
                })
                .collect(Collectors.joining(","));
    }

    @Override
    public Optional<Export> export(CommandLine line) {
        Optional<String> threads = new ResourceList(line).threads().map(String::valueOf);
        if (threads.isEmpty() && !line.has(PbsFlags.VARIABLES) && !line.has(PbsFlags.ALL_VARIABLES)) {
            return Optional.empty();
        }
        Environment told = Environment.of(threads.map(count -> Map.of("NCPUS", count, "OMP_NUM_THREADS", count))
                .orElse(Map.of()));
        return Optional.of(Export.listed(line, PbsFlags.VARIABLES, PbsFlags.ALL_VARIABLES, told));
    }

    @Override
    public JobRequest withDefaults(JobRequest request, String submitDir) {
        if (submitDir.contains("\\")) {
            throw new InvalidInputException("this folder has a backslash in its path; submit from another");
        }
        // As in Torque, files go to the folder of -d.
        String base = request.workingDir().isPresent()
                ? ""
                : FileNames.literal(submitDir) + (submitDir.endsWith("/") ? "" : "/");
        boolean isArray = request.array().isPresent();
        JobRequest whole = request.with(
                        Field.OUTPUT, under(base, request.output().orElse(OutputNames.usual("o", isArray))))
                .with(Field.ERROR, under(base, request.error().orElse(OutputNames.usual("e", isArray))))
                .over(JobRequest.EMPTY.with(Field.WORKING_DIR, "~"));
        return request.dependency().isNone()
                ? whole
                : whole.over(JobRequest.EMPTY.with(Field.KILL_ON_INVALID_DEP, "true"));
    }

    /** The pattern of a file, where a relative one is under {@code base}, which ends in a slash. */
    public static String under(String base, String file) {
        return file.startsWith("/") || Folders.isAtHome(file)
                ? file
                : base + (file.startsWith("./") ? file.substring(2) : file);
    }

    @Override
    public List<Flag> onlyForCommandLine() {
        return List.of(PbsFlags.ARGUMENTS, PbsFlags.INTERACTIVE);
    }

    @Override
    public Set<String> variables() {
        return OutputNames.VARIABLES;
    }

    @Override
    public boolean readsIndented() {
        return true;
    }
}
