package io.karve.jobspec.request;

import java.util.List;
import java.util.Map;

/** Fields that say one thing in different ways, so that a request has at most one of them. */
record Alternatives(List<Field<?>> fields, String objection) {
    static final List<Alternatives> ALL = List.of(
            new Alternatives(
                    List.of(Field.MEMORY, Field.MEMORY_PER_CPU),
                    "memory is given both per node (--mem) and per CPU (--mem-per-cpu); keep one"),
            new Alternatives(
                    List.of(Field.MEMORY, Field.MEMORY_PER_CPU, Field.MEMORY_PER_GPU),
                    "memory is given both per GPU (--mem-per-gpu) and with --mem or --mem-per-cpu; keep one"),
            new Alternatives(
                    List.of(Field.CPUS_PER_TASK, Field.CPUS_PER_GPU),
                    "CPUs are given both per task (--cpus-per-task) and per GPU (--cpus-per-gpu); keep one"),
            new Alternatives(
                    List.of(Field.GPUS_PER_TASK, Field.TASKS_PER_GPU),
                    "both --gpus-per-task and --ntasks-per-gpu are given; keep one"),
            new Alternatives(
                    List.of(Field.CHECKPOINT_SIGNAL, Field.CHECKPOINT_COMMAND),
                    "both --checkpoint-signal and --checkpoint-command are given; keep one"));

    int countIn(Map<Field<?>, ?> values) {
        int count = 0;
        for (Field<?> field : fields) {
            count += values.containsKey(field) ? 1 : 0;
        }
        return count;
    }
}
