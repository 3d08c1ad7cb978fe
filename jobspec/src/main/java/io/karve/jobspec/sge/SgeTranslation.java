package io.karve.jobspec.sge;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Forms;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Grid Engine's options as a job's fields. */
public final class SgeTranslation implements Translation {
    /** As the error file, this says that there is none apart from the output. */
    private static final String JOINED = "&1";

    private static final String HERE = ".";
    private static final String NOTICE = "B:USR2@10";
    private static final Pattern LETTER = Pattern.compile("%.");
    private static final FlagParser PARSER = FlagParser.ofWords(SgeOption.flags());
    private static final Map<Flag, SgeOption> OPTIONS =
            Stream.of(SgeOption.values()).collect(Collectors.toMap(SgeOption::flag, option -> option));

    @Override
    public Dialect dialect() {
        return Dialect.SGE;
    }

    @Override
    public FlagParser parser() {
        return PARSER;
    }

    @Override
    public JobRequest request(CommandLine line) {
        JobRequest request = Demands.of(line);
        for (Given given : line.flags()) {
            SgeOption option = OPTIONS.get(given.flag());
            if (option != null) {
                JobRequest before = request;
                request = given.parse(value -> apply(option, value, before));
            }
        }
        return combined(line, request);
    }

    /** For an option that stands by itself. */
    private static JobRequest apply(SgeOption option, String value, JobRequest request) {
        return switch (option) {
            case NAME ->
                request.with(
                        Field.NAME,
                        Forms.require(value, "[^/]*+", "a name is part of its files' names, and cannot have a /"));
            case CWD -> request.with(Field.WORKING_DIR, HERE);
            case DIR -> request.with(Field.WORKING_DIR, SgeValues.path(value));
            case OUTPUT -> request.with(Field.OUTPUT, SgeValues.fileName(value));
            case ERROR -> request.with(Field.ERROR, SgeValues.fileName(value));
            case INPUT -> request.with(Field.INPUT, SgeValues.fileName(value));
            case SHELL ->
                request.with(
                        Field.SHELL,
                        Forms.require(SgeValues.path(value), "/.*", "expected a full path, such as /bin/bash"));
            case QUEUE -> inQueues(value, request);
            case HOLD -> request.with(Field.HOLD, "true");
            case BEGIN -> request.with(Field.BEGIN, SgeValues.date(value));
            case PROJECT, ACCOUNT -> request.with(Field.ACCOUNT, value);
            case PRIORITY -> request.with(Field.NICE, Integer.toString(-Numbers.parse(value, -1023, 1024)));
            case RESERVATION -> request.with(Field.RESERVATION, value);
            case RERUN -> request.with(Field.REQUEUE, Boolean.toString(SgeValues.truth(value)));
            case MAIL -> request.with(Field.MAIL_TYPE, SgeValues.mailTypes(value));
            case MAIL_TO -> request.with(Field.MAIL_USER, value);
            case NOTIFY -> request.get(Field.SIGNAL).isPresent() ? request : request.with(Field.SIGNAL, NOTICE);
            default -> {
                check(option, value);
                yield request;
            }
        };
    }

    private static void check(SgeOption option, String value) {
        Object _ = switch (option) {
            case JOIN, BINARY, THROUGH_SHELL, SYNC, RESERVE -> SgeValues.truth(value);
            case VALIDATE ->
                Forms.require(value, "[ewn]", "only e, w and n are supported; sbatch --test-only tries a request");
            case NOW ->
                Forms.require(value, "(?i)no?", "only n is supported; srun --immediate runs at once or not at all");
            case BINDING ->
                Forms.require(
                        value, "linear(:(\\d++|slots))?", "only linear is supported: each slot is bound to a core");
            default -> value;
        };
    }

    private static JobRequest inQueues(String list, JobRequest request) {
        if (list.contains("*") || list.contains("@@") || (list.contains("@") && list.contains(","))) {
            throw new InvalidInputException(
                    "expected partitions, or one partition and one host as in main@n1; patterns and host groups are not supported");
        }
        String[] parts = list.split("@", 2);
        JobRequest queued = request.with(Field.PARTITION, parts[0]);
        return parts.length == 1 ? queued : queued.with(Field.NODE_LIST, parts[1]);
    }

    /** With the options whose meaning hangs on others, or that replace more than one field. */
    private static JobRequest combined(CommandLine line, JobRequest single) {
        JobRequest request = line.last(
                        SgeOption.SLOTS.flag(), text -> Slots.parse(text).applyTo(single))
                .orElse(single);
        if (line.last(SgeOption.JOIN.flag(), SgeValues::truth).orElse(false)) {
            request = request.with(Field.ERROR, JOINED);
        }
        Optional<String> project = line.last(SgeOption.PROJECT.flag());
        Optional<String> account = line.last(SgeOption.ACCOUNT.flag());
        if (project.isPresent() && account.isPresent()) {
            request = request.with(Field.ACCOUNT, project.get()).with(Field.COMMENT, account.get());
        }
        int throttle = line.last(SgeOption.THROTTLE.flag(), ArraySpec::throttle).orElse(0);
        Optional<TaskRange> tasks = line.last(SgeOption.TASKS.flag(), TaskRange::parse);
        if (tasks.isPresent()) {
            request = request.with(Field.ARRAY, tasks.get() + "%" + throttle);
        }
        String terms = Predecessor.in(line).stream().map(Predecessor::term).collect(Collectors.joining(","));
        JobRequest free = request;
        return terms.isEmpty() ? free : InvalidInputException.at("-hold_jid", () -> free.with(Field.DEPENDENCY, terms));
    }

    /** With what the job is told of its options as they were written, which its fields do not keep. */
    @Override
    public Optional<Export> export(CommandLine line) {
        var told = new HashMap<String, String>();
        line.last(SgeOption.SLOTS.flag(), Slots::parse).ifPresent(slots -> told.put("PE", slots.environment()));
        line.last(SgeOption.TASKS.flag(), TaskRange::parse).ifPresent(range -> {
            told.put("SGE_TASK_LAST", Integer.toString(range.last()));
            told.put("SGE_TASK_STEPSIZE", Integer.toString(range.step()));
        });
        return Optional.of(
                Export.listed(line, SgeOption.EXPORT.flag(), SgeOption.EXPORT_ALL.flag(), Environment.of(told)));
    }

    /** Whether qsub sets this variable, so that it is stale in a job that is submitted from another. */
    public static boolean describesASubmission(String variable) {
        return variable.startsWith("SGE_O_")
                || Set.of("PE", "SGE_TASK_LAST", "SGE_TASK_STEPSIZE").contains(variable);
    }

    @Override
    public JobRequest withDefaults(JobRequest request, String submitDir) {
        return withFilesNamed(request, submitDir)
                .over(JobRequest.fromMap(Map.of(
                        Field.WORKING_DIR.name(), "~",
                        Field.OPEN_MODE.name(), "append")));
    }

    private static JobRequest withFilesNamed(JobRequest request, String submitDir) {
        boolean isArray = request.array().isPresent();
        var changes = new HashMap<String, String>();
        request.workingDir().ifPresent(dir -> changes.put(Field.WORKING_DIR.name(), startFolder(dir, submitDir)));
        request.input().ifPresent(file -> changes.put(Field.INPUT.name(), numbered(file, isArray)));
        changes.put(Field.OUTPUT.name(), outputFile(request.output().orElse(""), 'o', isArray));
        changes.put(Field.ERROR.name(), outputFile(request.error().orElse(""), 'e', isArray));
        return request.changed(changes);
    }

    /** Where a job starts, if its field says this. */
    public static String startFolder(String dir, String submitDir) {
        if (SgeValues.VARIABLE.matcher(dir).find()) {
            throw new InvalidInputException(
                    "-wd " + dir + ": only $HOME, and for qsub $USER, is filled in here; write the rest out");
        }
        return dir.equals(HERE) ? submitDir : dir;
    }

    /** The pattern for a file that is given so, or with empty text not at all. It is empty for an error file that is joined. */
    public static String outputFile(String given, char letter, boolean isArray) {
        if (given.equals(JOINED)) {
            return "";
        }
        String path = given.equals("~") || given.equals(HERE) ? given + "/" : given;
        return numbered(path, isArray)
                + (path.isEmpty() || path.endsWith("/") ? "%x." + letter + (isArray ? "%A.%a" : "%A") : "");
    }

    /** Outside an array, $TASK_ID is 0. */
    private static String numbered(String pattern, boolean isArray) {
        return isArray
                ? pattern
                : LETTER.matcher(pattern).replaceAll(letter -> letter.group().equals("%a") ? "0" : "$0");
    }

    @Override
    public Set<String> variables() {
        return SgeValues.IN_FILE_NAMES.keySet();
    }

    @Override
    public boolean readsPastCommands() {
        return true;
    }
}
