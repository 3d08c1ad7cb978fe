package io.karve.core.profiles;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.HashMap;

/** A request in the few numbers that a profile can tell something about. The memory and GPUs are for each node. */
public record Wish(int nodes, int tasks, int cpusPerTask, int gpus, Memory memory, TimeLimit time) {
    static Wish of(PastJob job) {
        int nodes = job.size().nodes();
        int tasks = Math.max(nodes, job.size().tasks());
        return new Wish(
                nodes,
                tasks,
                Math.max(1, job.size().cpus() / tasks),
                Math.ceilDiv(job.size().gpus(), nodes),
                new Memory(job.size().memory().megabytes() / nodes),
                job.limit());
    }

    public JobRequest request() {
        var fields = new HashMap<String, String>();
        fields.put(Field.NODES.name(), Integer.toString(nodes));
        fields.put(Field.TASKS.name(), Integer.toString(tasks));
        fields.put(Field.CPUS_PER_TASK.name(), Integer.toString(cpusPerTask));
        fields.put(Field.TIME_LIMIT.name(), time.toString());
        if (gpus > 0) {
            fields.put(Field.GPUS_PER_NODE.name(), Integer.toString(gpus));
        }
        if (memory.megabytes() > 0) {
            fields.put(Field.MEMORY.name(), memory.toString());
        }
        return JobRequest.fromMap(fields);
    }
}
