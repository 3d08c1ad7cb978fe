package io.karve.node.dialects;

import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.ArrayTask;
import io.karve.protocol.launch.Launch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The variables and the host file that LSF gives a job. */
final class LsfDescription implements JobDescription {
    /** As in LSF, a longer list is only in LSB_MCPU_HOSTS and the host file. */
    private static final int LONGEST_HOSTS = 4096;

    private static final Predicate<String> OF_A_JOB = Pattern.compile(
                    "LS_SUBCWD|LSB_((JOB(ID|INDEX|NAME)|DJOB_|SUB_).*"
                            + "|BATCH_JID|QUEUE|HOSTS|MCPU_HOSTS|MAX_NUM_PROCESSORS|PROJECT_NAME|EXEC_CLUSTER|INTERACTIVE|OUTPUTFILE|ERRORFILE)")
            .asMatchPredicate();

    @Override
    public Map<String, String> variables(Launch launch, Share share) {
        var job = new LsfJob(launch);
        var all = new LinkedHashMap<String, String>();
        all.put("LSB_JOBID", job.id());
        all.put("LSB_BATCH_JID", job.id() + job.index());
        all.put("LSB_JOBNAME", launch.name() + job.index());
        all.put(
                "LSB_JOBINDEX",
                Integer.toString(launch.arrayTask().map(ArrayTask::index).orElse(0)));
        launch.arrayTask().ifPresent(task -> {
            all.put("LSB_JOBINDEX_END", Integer.toString(task.max()));
            all.put("LSB_JOBINDEX_STEP", Integer.toString(task.step()));
        });
        all.put("LSB_QUEUE", launch.partition());
        all.put("LSB_PROJECT_NAME", launch.options().getOrDefault(Field.ACCOUNT.name(), "default"));
        all.put("LSB_EXEC_CLUSTER", launch.cluster());
        all.put("LSB_SUB_HOST", launch.submitHost());
        all.put("LSB_SUB_USER", launch.owner().name());
        if (launch.hasSubmitDir()) {
            all.put(submitDirVariable(), launch.submitDir());
        }
        if (launch.isInteractive()) {
            all.put("LSB_INTERACTIVE", "Y");
        } else {
            all.put("LSB_OUTPUTFILE", launch.files().output());
            if (job.hasErrorFile()) {
                all.put("LSB_ERRORFILE", launch.files().error());
            }
        }
        List<String> slots = job.slots().toList();
        String hosts = String.join(" ", slots);
        if (hosts.length() <= LONGEST_HOSTS) {
            all.put("LSB_HOSTS", hosts);
        }
        all.put(
                "LSB_MCPU_HOSTS",
                job.eachHost((host, count) -> host + " " + count).collect(Collectors.joining(" ")));
        all.put("LSB_DJOB_NUMPROC", Integer.toString(slots.size()));
        all.put("LSB_MAX_NUM_PROCESSORS", Integer.toString(slots.size()));
        return all;
    }

    @Override
    public Map<String, String> files(Launch launch) {
        String lines = new LsfJob(launch).slots().collect(Collectors.joining("\n", "", "\n"));
        return Map.of("LSB_DJOB_HOSTFILE", lines, "LSB_DJOB_RANKFILE", lines);
    }

    @Override
    public String submitDirVariable() {
        return "LS_SUBCWD";
    }

    @Override
    public String telltale() {
        return "LSB_JOBID";
    }

    @Override
    public boolean describesAJob(String variable) {
        return OF_A_JOB.test(variable);
    }

    @Override
    public boolean describesASubmission(String variable) {
        return false;
    }
}
