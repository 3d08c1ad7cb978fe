package io.karve.node.dialects;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.jobspec.pbs.PbsId;
import io.karve.protocol.launch.Launch;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The variables and files of PBS, and those that Torque has beside them. */
final class PbsDescription implements JobDescription {
    private static final Predicate<String> OF_A_JOB = Pattern.compile(
                    "PBS_(ARRAY.*|ENVIRONMENT|JOBID|JOBNAME|QUEUE|NODEFILE|GPUFILE|NODENUM|TASKNUM|NP|NUM_NODES|NUM_PPN|WALLTIME)")
            .asMatchPredicate();

    @Override
    public Map<String, String> variables(Launch launch, Share share) {
        Allocation allocation = launch.allocation();
        var variables = new HashMap<>(Map.of(
                "PBS_JOBID", PbsId.ofJob(launch.attempt().job()),
                "PBS_JOBNAME", launch.name(),
                "PBS_ENVIRONMENT", launch.isInteractive() ? "PBS_INTERACTIVE" : "PBS_BATCH",
                "PBS_QUEUE", launch.partition(),
                "PBS_O_QUEUE", launch.partition(),
                "PBS_O_HOST", launch.submitHost(),
                "PBS_O_LOGNAME", launch.owner().name(),
                "PBS_O_SYSTEM", "Linux",
                "PBS_SERVER", PbsId.SERVER,
                "PBS_TASKNUM", "1"));
        variables.put("PBS_NODENUM", Integer.toString(allocation.nodes().indexOf(share.node())));
        variables.put("PBS_NUM_NODES", Integer.toString(allocation.shares().size()));
        variables.put("PBS_NUM_PPN", Integer.toString(allocation.first().tasks()));
        variables.put("PBS_NP", Integer.toString(allocation.tasks()));
        if (launch.hasSubmitDir()) {
            variables.put(submitDirVariable(), launch.submitDir());
        }
        if (!launch.timeLimit().isUnlimited()) {
            variables.put("PBS_WALLTIME", Long.toString(launch.timeLimit().seconds()));
        }
        launch.arrayTask().ifPresent(task -> {
            variables.put("PBS_JOBID", PbsId.ofTask(task));
            variables.put("PBS_ARRAY_ID", PbsId.ofArray(task.array()));
            variables.put("PBS_ARRAY_INDEX", Integer.toString(task.index()));
            variables.put("PBS_ARRAYID", Integer.toString(task.index()));
        });
        return variables;
    }

    /** An Open MPI that was built for PBS would see its variables, and look for a PBS to start the ranks. */
    @Override
    public Map<String, String> fallbacks(Launch launch) {
        return Map.of("OMPI_MCA_ras", "^tm", "OMPI_MCA_plm", "^tm", "PRTE_MCA_ras", "^pbs", "PRTE_MCA_plm", "^tm");
    }

    @Override
    public Map<String, String> files(Launch launch) {
        var nodes = new StringBuilder();
        var gpus = new StringBuilder();
        for (Share share : launch.allocation().shares()) {
            nodes.repeat(share.node() + "\n", share.tasks());
            share.gpus().stream()
                    .forEach(gpu ->
                            gpus.append(share.node()).append("-gpu").append(gpu).append('\n'));
        }
        return gpus.isEmpty()
                ? Map.of("PBS_NODEFILE", nodes.toString())
                : Map.of("PBS_NODEFILE", nodes.toString(), "PBS_GPUFILE", gpus.toString());
    }

    @Override
    public String submitDirVariable() {
        return "PBS_O_WORKDIR";
    }

    @Override
    public String telltale() {
        return "PBS_JOBID";
    }

    @Override
    public boolean describesAJob(String variable) {
        return variable.startsWith("PBS_") && OF_A_JOB.test(variable);
    }

    @Override
    public boolean describesASubmission(String variable) {
        return variable.startsWith("PBS_O_")
                || variable.equals("PBS_JOBDIR")
                || variable.equals("PBS_SERVER")
                || variable.equals("NCPUS");
    }
}
