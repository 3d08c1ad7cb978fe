package io.karve.node.dialects;

import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.ArrayTask;
import io.karve.protocol.launch.Launch;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A launch in LSF's terms. */
record LsfJob(Launch launch) {
    /** An array's elements all have the array's. */
    String id() {
        return launch.arrayTask()
                .map(ArrayTask::array)
                .orElse(launch.attempt().job())
                .toString();
    }

    /** In brackets, or nothing. */
    String index() {
        return launch.arrayTask().map(task -> "[" + task.index() + "]").orElse("");
    }

    boolean hasErrorFile() {
        return !launch.files().error().equals(launch.files().output());
    }

    /** A job that named whole hosts and no number of tasks has a slot for each CPU. */
    <T> Stream<T> eachHost(BiFunction<String, Integer, T> withSlots) {
        Map<String, String> options = launch.options();
        boolean byCpu = options.containsKey(Field.NODES.name())
                && options.containsKey(Field.EXCLUSIVE.name())
                && !options.containsKey(Field.TASKS.name())
                && !options.containsKey(Field.TASKS_PER_NODE.name());
        int cpusEach = Integer.parseInt(options.getOrDefault(Field.CPUS_PER_TASK.name(), "1"));
        return launch.allocation().shares().stream()
                .map((Share share) -> withSlots.apply(share.node(), byCpu ? share.cpus() / cpusEach : share.tasks()));
    }

    /** Each host, once for each of its tasks. */
    Stream<String> slots() {
        return eachHost((host, count) -> Collections.nCopies(count, host)).flatMap(List::stream);
    }
}
