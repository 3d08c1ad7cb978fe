package io.karve.node.dialects;

import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.sge.SgeTranslation;
import io.karve.jobspec.value.ArrayTask;
import io.karve.protocol.launch.Launch;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Grid Engine's variables, less SGE_ROOT and ARC. With those two Open MPI would call qrsh, whereas without them it goes by
 * Slurm's variables, as MPICH does anyway.
 */
final class SgeDescription implements JobDescription {
    private static final String UNDEFINED = "undefined";
    private static final Set<String> OF_A_JOB = Set.of(
            "JOB_ID",
            "JOB_NAME",
            "REQUEST",
            "NSLOTS",
            "NHOSTS",
            "NQUEUES",
            "QUEUE",
            "RESTARTED",
            "PE_HOSTFILE",
            "SGE_ACCOUNT",
            "SGE_TASK_ID",
            "SGE_TASK_FIRST");

    @Override
    public Map<String, String> variables(Launch launch, Share share) {
        Optional<ArrayTask> task = launch.arrayTask();
        String hosts = Integer.toString(launch.allocation().shares().size());
        var all = new HashMap<String, String>();
        all.put(
                "JOB_ID",
                task.map(ArrayTask::array).orElse(launch.attempt().job()).toString());
        all.put("JOB_NAME", launch.name());
        all.put("REQUEST", launch.name());
        all.put(
                "NSLOTS",
                Integer.toString(launch.allocation().shares().stream()
                        .mapToInt(each -> slots(launch, each))
                        .sum()));
        all.put("NHOSTS", hosts);
        all.put("NQUEUES", hosts);
        all.put("QUEUE", launch.partition());
        all.put("RESTARTED", launch.restarts() > 0 ? "1" : "0");
        all.put("SGE_ACCOUNT", launch.options().getOrDefault(Field.ACCOUNT.name(), "sge"));
        all.put("SGE_CELL", "default");
        all.put("SGE_O_HOST", launch.submitHost());
        all.put("SGE_TASK_ID", number(task, ArrayTask::index));
        all.put("SGE_TASK_FIRST", number(task, ArrayTask::min));
        if (launch.hasSubmitDir()) {
            all.put(submitDirVariable(), launch.submitDir());
        }
        return all;
    }

    /** With -t 1-100:10 the last is 100, which only the option itself says. */
    @Override
    public Map<String, String> fallbacks(Launch launch) {
        Optional<ArrayTask> task = launch.arrayTask();
        return Map.of(
                "SGE_TASK_LAST", number(task, ArrayTask::max), "SGE_TASK_STEPSIZE", number(task, ArrayTask::step));
    }

    private static String number(Optional<ArrayTask> task, Function<ArrayTask, Integer> part) {
        return task.map(part).map(String::valueOf).orElse(UNDEFINED);
    }

    /** A job that takes whole nodes has only the slots that it asked for. */
    private static int slots(Launch launch, Share share) {
        return share.tasks() * Integer.parseInt(launch.options().getOrDefault(Field.CPUS_PER_TASK.name(), "1"));
    }

    @Override
    public Map<String, String> files(Launch launch) {
        if (Stream.of(Field.TASKS, Field.NODES, Field.TASKS_PER_NODE)
                .noneMatch(field -> launch.options().containsKey(field.name()))) {
            return Map.of();
        }
        return Map.of(
                "PE_HOSTFILE",
                launch.allocation().shares().stream()
                        .map(share -> share.node() + " " + slots(launch, share) + " " + launch.partition() + "@"
                                + share.node() + " UNDEFINED\n")
                        .collect(Collectors.joining()));
    }

    @Override
    public String submitDirVariable() {
        return "SGE_O_WORKDIR";
    }

    @Override
    public String telltale() {
        return "SGE_TASK_ID";
    }

    @Override
    public boolean describesAJob(String variable) {
        return OF_A_JOB.contains(variable);
    }

    @Override
    public boolean describesASubmission(String variable) {
        return SgeTranslation.describesASubmission(variable);
    }
}
