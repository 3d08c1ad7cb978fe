package io.karve.jobspec.request;

import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.BindMounts;
import io.karve.jobspec.value.CheckpointSignal;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.GpuBind;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.Hint;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.MailTypes;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.Switches;
import io.karve.jobspec.value.TimeLimit;
import io.karve.jobspec.value.WarningSignal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One part of a request. Its name is that of the Job's spec field, and its value's {@code toString} parses back. */
public final class Field<T> {
    /** Of a job's tasks or CPUs. */
    public static final int MOST_COUNT = 10_000_000;

    private static final int MOST_PER_PART = 4096;
    private static final int MAX_NICE = 2_147_483_645;
    private static final int MAX_TEXT_LENGTH = 1024;
    private static final int MAX_PATH_LENGTH = 4095;

    private static final Map<String, Field<?>> BY_NAME = new LinkedHashMap<>();

    private static final int MOST_PARTITIONS = 16;
    private static final int MOST_RESTARTS = 1000;
    private static final TimeLimit LONGEST_CHECKPOINT = new TimeLimit(4 * 3600);

    public static final Field<String> NAME = define("name", String.class, Field::word);
    public static final Field<String> PARTITION = define("partition", String.class, Field::partition);
    public static final Field<NodeRange> NODES = define("nodes", NodeRange.class, NodeRange::parse);
    public static final Field<Integer> TASKS = define("tasks", Integer.class, Field::count);
    public static final Field<Integer> TASKS_PER_NODE = define("tasksPerNode", Integer.class, Field::count);
    public static final Field<Integer> CPUS_PER_TASK = define("cpusPerTask", Integer.class, Field::count);
    public static final Field<Integer> THREADS_PER_CORE = define("threadsPerCore", Integer.class, Field::perPart);
    public static final Field<Integer> TASKS_PER_CORE = define("tasksPerCore", Integer.class, Field::perPart);
    public static final Field<Integer> TASKS_PER_SOCKET = define("tasksPerSocket", Integer.class, Field::perPart);
    public static final Field<Integer> SOCKETS_PER_NODE = define("socketsPerNode", Integer.class, Field::perPart);
    public static final Field<Integer> CORES_PER_SOCKET = define("coresPerSocket", Integer.class, Field::perPart);
    public static final Field<Integer> MIN_CPUS = define("minCpus", Integer.class, Field::count);
    public static final Field<Boolean> OVERCOMMIT = define("overcommit", Boolean.class, Field::truth);
    public static final Field<Boolean> USE_MIN_NODES = define("useMinNodes", Boolean.class, Field::truth);
    public static final Field<Boolean> SPREAD = define("spread", Boolean.class, Field::truth);
    public static final Field<Boolean> NO_KILL = define("noKill", Boolean.class, Field::truth);
    public static final Field<Memory> TMP_DISK = define("tmpDisk", Memory.class, Memory::parse);
    public static final Field<Constraint> PREFER = define("prefer", Constraint.class, Constraint::parse);
    public static final Field<String> WCKEY = define("wckey", String.class, Field::word);
    public static final Field<Hint> HINT = define("hint", Hint.class, Hint::parse);
    public static final Field<Distribution> DISTRIBUTION =
            define("distribution", Distribution.class, Distribution::parse);
    public static final Field<Memory> MEMORY = define("memory", Memory.class, Memory::parse);
    public static final Field<Memory> MEMORY_PER_CPU = define("memoryPerCpu", Memory.class, Memory::parse);
    public static final Field<GpuRequest> GPUS_PER_NODE = define("gpusPerNode", GpuRequest.class, GpuRequest::parse);
    public static final Field<GpuRequest> GPUS = define("gpus", GpuRequest.class, GpuRequest::parse);
    public static final Field<GpuRequest> GPUS_PER_TASK = define("gpusPerTask", GpuRequest.class, GpuRequest::parse);
    public static final Field<Integer> TASKS_PER_GPU = define("tasksPerGpu", Integer.class, Field::perPart);
    public static final Field<Integer> CPUS_PER_GPU = define("cpusPerGpu", Integer.class, Field::perPart);
    public static final Field<Memory> MEMORY_PER_GPU = define("memoryPerGpu", Memory.class, Memory::parse);
    public static final Field<GpuBind> GPU_BIND = define("gpuBind", GpuBind.class, text -> GpuBind.parse(line(text)));
    public static final Field<Resources> GRES = define("gres", Resources.class, Resources::parse);
    public static final Field<TimeLimit> TIME_LIMIT = define("timeLimit", TimeLimit.class, TimeLimit::parse);
    public static final Field<ArraySpec> ARRAY = define("array", ArraySpec.class, ArraySpec::parse);
    /** No user sets this. A task's request has it in place of its array's indices. */
    public static final Field<ArrayTask> ARRAY_TASK = define("arrayTask", ArrayTask.class, ArrayTask::parse);

    public static final Field<FurtherParts> FURTHER_PARTS =
            define("furtherParts", FurtherParts.class, FurtherParts::parse);

    /** No user sets this. It tells nodes and commands what each part of a heterogeneous job has. */
    public static final Field<String> PART_SIZES = define("partSizes", String.class, text -> text);

    public static final Field<String> WORKING_DIR = define("workingDir", String.class, Field::path);
    public static final Field<String> INPUT = define("input", String.class, Field::path);
    public static final Field<String> OUTPUT = define("output", String.class, Field::path);
    public static final Field<String> ERROR = define("error", String.class, Field::path);
    public static final Field<String> OPEN_MODE = define("openMode", String.class, Field::openMode);
    public static final Field<Boolean> EXCLUSIVE = define("exclusive", Boolean.class, Field::truth);
    public static final Field<Constraint> CONSTRAINT = define("constraint", Constraint.class, Constraint::parse);
    public static final Field<HostList> NODE_LIST = define("nodeList", HostList.class, HostList::parse);
    public static final Field<HostList> EXCLUDE = define("exclude", HostList.class, HostList::parse);
    public static final Field<ImageName> IMAGE = define("image", ImageName.class, ImageName::parse);
    public static final Field<BindMounts> CONTAINER_MOUNTS =
            define("containerMounts", BindMounts.class, text -> BindMounts.parse(plain(text, MAX_PATH_LENGTH)));
    public static final Field<String> CONTAINER_WORKDIR = define("containerWorkdir", String.class, Field::wholePath);
    public static final Field<Boolean> CONTAINER_MOUNT_HOME = define("containerMountHome", Boolean.class, Field::truth);
    public static final Field<String> CONTAINER_ENV = define("containerEnv", String.class, Field::variableNames);

    public static final Field<Dialect> DIALECT = define("dialect", Dialect.class, Dialect::parse);

    /** Runs a script that has no #! line, in place of the user's login shell. Under Grid Engine it runs any script. */
    public static final Field<String> SHELL = define("shell", String.class, Field::path);

    /** A job with no script: an allocation, in which srun starts steps. */
    public static final Field<Boolean> INTERACTIVE = define("interactive", Boolean.class, Field::truth);
    /** An interactive job that lasts only as long as the command that made it. */
    public static final Field<Boolean> ATTACHED = define("attached", Boolean.class, Field::truth);

    public static final Field<Boolean> HOLD = define("hold", Boolean.class, Field::truth);
    public static final Field<Boolean> REQUEUE = define("requeue", Boolean.class, Field::truth);
    public static final Field<Integer> NICE =
            define("nice", Integer.class, text -> Numbers.parse(text, -MAX_NICE, MAX_NICE));
    public static final Field<String> ACCOUNT = define("account", String.class, Field::line);
    public static final Field<String> QOS = define("qos", String.class, Field::word);
    public static final Field<String> RESERVATION = define("reservation", String.class, Field::word);
    public static final Field<Switches> SWITCHES = define("switches", Switches.class, Switches::parse);
    public static final Field<Licenses> LICENSES = define("licenses", Licenses.class, Licenses::parse);
    public static final Field<String> COMMENT = define("comment", String.class, Field::line);
    public static final Field<Dependency> DEPENDENCY = define("dependency", Dependency.class, Dependency::parse);
    public static final Field<Boolean> KILL_ON_INVALID_DEP = define("killOnInvalidDep", Boolean.class, Field::truth);
    public static final Field<Moment> BEGIN = define("begin", Moment.class, Moment::parse);
    public static final Field<Moment> DEADLINE = define("deadline", Moment.class, Moment::parse);
    public static final Field<TimeLimit> TIME_MIN = define("timeMin", TimeLimit.class, TimeLimit::parse);
    public static final Field<WarningSignal> SIGNAL = define("signal", WarningSignal.class, WarningSignal::parse);
    public static final Field<CheckpointSignal> CHECKPOINT_SIGNAL =
            define("checkpointSignal", CheckpointSignal.class, CheckpointSignal::parse);
    public static final Field<String> CHECKPOINT_COMMAND = define("checkpointCommand", String.class, Field::word);
    public static final Field<TimeLimit> CHECKPOINT_INTERVAL =
            define("checkpointInterval", TimeLimit.class, TimeLimit::parse);
    public static final Field<String> CHECKPOINT_DIR = define("checkpointDir", String.class, Field::path);
    public static final Field<TimeLimit> CHECKPOINT_TIMEOUT =
            define("checkpointTimeout", TimeLimit.class, Field::checkpointTimeout);
    public static final Field<Integer> CHECKPOINT_RESTARTS =
            define("checkpointRestarts", Integer.class, text -> Numbers.parse(text, 0, MOST_RESTARTS));
    public static final Field<MailTypes> MAIL_TYPE = define("mailType", MailTypes.class, MailTypes::parse);
    public static final Field<String> MAIL_USER =
            define("mailUser", String.class, text -> String.join(",", MailTypes.recipients(line(text))));

    private final String name;
    private final Class<T> type;
    private final Function<String, T> parser;

    /** One bit of a long, which some fields share. */
    final long bit;

    private Field(String name, Class<T> type, Function<String, T> parser) {
        bit = 1L << (BY_NAME.size() % Long.SIZE);
        this.name = name;
        this.type = type;
        this.parser = parser;
    }

    private static <T> Field<T> define(String name, Class<T> type, Function<String, T> parser) {
        var field = new Field<>(name, type, parser);
        BY_NAME.put(name, field);
        return field;
    }

    static Field<?> named(String name) {
        Field<?> field = BY_NAME.get(name);
        if (field == null) {
            throw new InvalidInputException("a job has no such field");
        }
        return field;
    }

    public String name() {
        return name;
    }

    T parse(String text) {
        return parser.apply(text);
    }

    T cast(Object value) {
        return type.cast(value);
    }

    private static int count(String text) {
        return Numbers.parse(text, 1, MOST_COUNT);
    }

    /** For one GPU, socket or core. */
    private static int perPart(String text) {
        return Numbers.parse(text, 1, MOST_PER_PART);
    }

    private static boolean truth(String text) {
        return switch (text) {
            case "true", "yes" -> true;
            case "false", "no" -> false;
            default -> throw new InvalidInputException("expected yes or no");
        };
    }

    private static String openMode(String text) {
        for (String mode : List.of("append", "truncate")) {
            if (!text.isEmpty() && mode.startsWith(text.toLowerCase(Locale.ROOT))) {
                return mode;
            }
        }
        throw new InvalidInputException("expected append or truncate");
    }

    private static TimeLimit checkpointTimeout(String text) {
        TimeLimit timeout = TimeLimit.parse(text);
        if (timeout.exceeds(LONGEST_CHECKPOINT)) {
            throw new InvalidInputException("expected a time from 1s to 4h");
        }
        return timeout;
    }

    private static String partition(String text) {
        List<String> names = List.of(text.split(",", -1));
        if (names.size() > MOST_PARTITIONS) {
            throw new InvalidInputException("a job may name at most " + MOST_PARTITIONS + " partitions");
        }
        return names.stream().map(Field::word).distinct().collect(Collectors.joining(","));
    }

    private static String path(String text) {
        if (text.startsWith("~") && !Folders.isAtHome(text)) {
            throw new InvalidInputException("only ~/ stands for a home folder; write the path in full");
        }
        if (text.contains("\uFFFD")) {
            throw new InvalidInputException("the path is not UTF-8; rename it, or reach it by a link");
        }
        return plain(notEmpty(text), MAX_PATH_LENGTH);
    }

    private static String wholePath(String text) {
        if (!text.startsWith("/")) {
            throw new InvalidInputException("expected a whole path, such as /work");
        }
        return path(text);
    }

    private static String variableNames(String text) {
        if (!word(text).matches("[\\w,]+")) {
            throw new InvalidInputException(
                    "expected names of variables, such as PATH,LANG; give values with --export");
        }
        return text;
    }

    private static String word(String text) {
        return line(notEmpty(text));
    }

    private static String line(String text) {
        return plain(text, MAX_TEXT_LENGTH);
    }

    private static String notEmpty(String text) {
        if (text.isEmpty()) {
            throw new InvalidInputException("the value is empty");
        }
        return text;
    }

    // Other users' terminals show these values, so they hold no escapes.
    private static String plain(String text, int maxLength) {
        if (text.length() > maxLength || text.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidInputException(
                    "expected one line of at most " + maxLength + " characters, with no control characters");
        }
        return text;
    }

    @Override
    public String toString() {
        return name;
    }
}
