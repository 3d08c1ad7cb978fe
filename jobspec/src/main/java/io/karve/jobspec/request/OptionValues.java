package io.karve.jobspec.request;

import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.value.Forms;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each option's value does to a request. For most it is the text of one field. */
public final class OptionValues {
    private static final String DEFAULT_NICE = "100";

    /** Workflow tools pass these empty where they have nothing to say. */
    private static final Set<JobOption> UNSET_BY_NOTHING = Set.of(
            JobOption.JOB_NAME,
            JobOption.ACCOUNT,
            JobOption.QOS,
            JobOption.RESERVATION,
            JobOption.DEPENDENCY,
            JobOption.LICENSES,
            JobOption.WCKEY,
            JobOption.MAIL_USER);

    /** Slurm exits with 1 over a bad value of these, and with 255 over the others'. */
    private static final Set<JobOption> REFUSED_WHEN_BAD = Set.of(
            JobOption.TASKS,
            JobOption.CPUS_PER_TASK,
            JobOption.TASKS_PER_NODE,
            JobOption.ARRAY,
            JobOption.DEPENDENCY,
            JobOption.HINT,
            JobOption.PARTITION,
            JobOption.GRES);

    private static final Pattern PER_TASK = Pattern.compile("(cpu|gres[/:]gpu)[:=](.+)");

    private OptionValues() {}

    /** A command must read such a file itself, since it sets no field. */
    public static boolean namesHostFile(Given given) {
        return given.flag().equals(JobOption.NODE_FILE.flag())
                || (given.value().contains("/")
                        && (given.flag().equals(JobOption.NODE_LIST.flag())
                                || given.flag().equals(JobOption.EXCLUDE.flag())));
    }

    static JobRequest apply(JobOption option, String value, JobRequest request) {
        if (!option.field().isEmpty()
                && ((value.isEmpty() && UNSET_BY_NOTHING.contains(option))
                        || namesHostFile(new Given(option.flag(), value)))) {
            return request.changed(Map.of(option.field(), ""));
        }
        try {
            return set(option, value, request);
        } catch (InvalidInputException e) {
            throw REFUSED_WHEN_BAD.contains(option) ? e.asRefusal() : e;
        }
    }

    private static JobRequest set(JobOption option, String value, JobRequest request) {
        return switch (option) {
            case GRES -> GresList.applyTo(request, value);
            case NODE_INFO -> nodeInfo(value, request);
            case TRES_PER_TASK -> perTask(value, request);
            case TRES_BIND ->
                request.with(
                        Field.GPU_BIND,
                        only(value, "gres/gpu:.+", "expected gres/gpu:HOW").substring("gres/gpu:".length()));
            default -> {
                String text = textOf(option, value);
                yield option.field().isEmpty() ? request : request.with(Field.named(option.field()), text);
            }
        };
    }

    private static String textOf(JobOption option, String value) {
        return switch (option) {
            case HOLD, REQUEUE, OVERCOMMIT, USE_MIN_NODES, SPREAD, CONTAINER_MOUNT_HOME -> "true";
            case NO_REQUEUE, OVERSUBSCRIBE, NO_CONTAINER_MOUNT_HOME -> "false";
            // Whole nodes keep other users off too. A variable may say yes or 1.
            case EXCLUSIVE ->
                String.valueOf(
                        !only(value, "|user|mcs|exclusive|oversubscribe|yes|true|\\d+", "expected no value, or user")
                                .equalsIgnoreCase("oversubscribe"));
            case NO_KILL ->
                String.valueOf(!only(value, "|off|no|set|yes|true|\\d+", "expected no value, or off")
                        .matches("(?i)off|no"));
            // A directive that lost the rest of its line to a comment would otherwise pull from the wrong registry.
            case CONTAINER_IMAGE ->
                only(
                        value,
                        "(?s)(?![\\w-]+\\.[a-z0-9.-]*[a-z](:\\d+)?$).*|.*\\.(sqsh|sif)",
                        "that is only a registry; in a directive # starts a comment, so write REGISTRY/IMAGE:TAG");
            case NICE -> value.isEmpty() ? DEFAULT_NICE : value;
            case WAIT_ALL_NODES -> only(value, "[01]", "expected 0 or 1");
            case MEM_BIND -> only(value, "no(ne)?", "only none is supported; bind memory with numactl in the task");
            case GRES_FLAGS ->
                only(
                        value,
                        "((disable-binding|allow-task-sharing|multiple-tasks-per-sharing)(,|$)){1,3}",
                        "a job gets the cores next to its GPUs where those are free, but cannot wait for them; leave it out");
            case PROPAGATE -> {
                var _ = Propagation.parse(value);
                yield value;
            }
            default -> value;
        };
    }

    private static String only(String value, String allowed, String complaint) {
        return Forms.require(value, "(?i)" + allowed, complaint);
    }

    private static JobRequest nodeInfo(String value, JobRequest request) {
        String[] counts = only(
                        value, "[\\d*]+(:[\\d*]+){0,2}", "expected sockets, cores and threads, as in 2:16 or *:*:2")
                .split(":", -1);
        List<Field<?>> fields = List.of(Field.SOCKETS_PER_NODE, Field.CORES_PER_SOCKET, Field.THREADS_PER_CORE);
        JobRequest changed = request;
        for (int i = 0; i < counts.length; i++) {
            changed = counts[i].equals("*") ? changed : changed.with(fields.get(i), counts[i]);
        }
        return changed;
    }

    private static JobRequest perTask(String value, JobRequest request) {
        JobRequest changed = request;
        for (String item : value.split(",", -1)) {
            Matcher parts = PER_TASK.matcher(item);
            if (!parts.matches()) {
                throw new InvalidInputException(
                        "expected cpu=N or gres/gpu=N; other resources are counted per node, with --gres");
            }
            changed = changed.with(
                    parts.group(1).equals("cpu") ? Field.CPUS_PER_TASK : Field.GPUS_PER_TASK,
                    parts.group(2).replace('=', ':'));
        }
        return changed;
    }
}
