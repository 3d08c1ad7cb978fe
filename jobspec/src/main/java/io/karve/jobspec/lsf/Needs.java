package io.karve.jobspec.lsf;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Numbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What -n, -R, -M and -gpu have asked for so far. They hang on each other, so they become fields only at the end. */
final class Needs {
    /** What an amount is counted for. */
    enum Per {
        HOST,
        TASK,
        JOB
    }

    /** A bare -M below this would be under 100 MB as kilobytes, which nobody means. */
    private static final double LEAST_KILOBYTES = 100_000;

    private static final double SURELY_KILOBYTES = 1_000_000;
    /** A bare number below this is more likely from a site that counts gigabytes. */
    private static final int FEW_MEGABYTES = 100;

    private static final String GIVE_A_UNIT = "; add a unit, as in 4GB, or set LSF_UNIT_FOR_LIMITS in lsf.conf";

    final Map<String, String> fields = new TreeMap<>();
    final List<String> features = new ArrayList<>();
    final Set<String> excluded = new LinkedHashSet<>();
    final Map<String, String> licenses = new TreeMap<>();
    final Map<String, String> gres = new TreeMap<>();
    final List<String> warnings = new ArrayList<>();

    Memory reserved = Memory.NONE;
    boolean reservedIsBare;
    Memory free = Memory.NONE;
    Optional<Per> reservedPer = Optional.empty();
    int leastGpus;
    int gpus;
    Per gpusPer = Per.HOST;
    String gpuModel = "";

    private String limit = "";
    private int mostTasks;

    void set(Field<?> field, Object value) {
        fields.putAll(JobRequest.EMPTY.with(field, value.toString()).toMap());
    }

    void hosts(String count) {
        String before = fields.get(Field.NODES.name());
        set(Field.NODES, count);
        if (before != null && !before.equals(fields.get(Field.NODES.name()))) {
            throw new InvalidInputException("the options ask for both " + before + " and " + count + " hosts");
        }
    }

    void tasks(String range) {
        String[] ends = range.split(",", 2);
        int least = Numbers.parse(ends[0], 1, Field.MOST_COUNT);
        mostTasks = ends.length == 1 ? least : Numbers.parse(ends[1], least, Field.MOST_COUNT);
        set(Field.TASKS, least);
    }

    void limit(String size) {
        limit = size.strip().replace("!", "");
        var _ = Memory.parse(LsfConf.isBare(limit) ? limit + "K" : limit);
    }

    JobRequest request(Surroundings around) {
        spread();
        if (!limit.isEmpty() || reserved.megabytes() + free.megabytes() > 0) {
            memory(around.conf());
        }
        gpus = Math.max(gpus, leastGpus);
        if (gpus > 0) {
            Field<?> field =
                    gpusPer == Per.HOST ? Field.GPUS_PER_NODE : gpusPer == Per.TASK ? Field.GPUS_PER_TASK : Field.GPUS;
            set(field, new GpuRequest(gpuModel, gpus));
            if (gpusPer == Per.TASK) {
                fields.putIfAbsent(Field.TASKS.name(), "1");
            }
        }
        list(
                Field.CONSTRAINT,
                "&",
                features.size() == 1
                        ? features
                        : features.stream().map(one -> "(" + one + ")").toList());
        list(Field.EXCLUDE, ",", excluded);
        list(Field.LICENSES, ",", licenses.values());
        list(Field.GRES, ",", gres.values());
        return JobRequest.fromMap(fields);
    }

    private void list(Field<?> field, String separator, Collection<String> items) {
        if (!items.isEmpty()) {
            set(field, String.join(separator, items));
        }
    }

    private int count(Field<Integer> field) {
        return Integer.parseInt(fields.getOrDefault(field.name(), "1"));
    }

    /** Only whole hosts can be added to a job's least size, so a range of tasks counts only with ptile. */
    private void spread() {
        if (mostTasks == 0 || !fields.containsKey(Field.TASKS_PER_NODE.name())) {
            return;
        }
        int least = count(Field.TASKS);
        int each = count(Field.TASKS_PER_NODE);
        int hosts = Math.ceilDiv(least, each);

        boolean grows = mostTasks / each > hosts && !fields.containsKey(Field.NODES.name());
        hosts(new NodeRange(hosts, grows ? mostTasks / each : hosts).toString());
        if (grows) {
            fields.remove(Field.TASKS.name());
        } else if (hosts == 1) {
            fields.remove(Field.TASKS_PER_NODE.name());
        }
    }

    /** A job's limit is what it reserves, so it gets the most that any option names. */
    private void memory(LsfConf conf) {
        boolean limitIsFew = limit.isEmpty() || (LsfConf.isBare(limit) && Double.parseDouble(limit) < FEW_MEGABYTES);
        if (reservedIsBare && conf.unit().isEmpty() && reserved.megabytes() < FEW_MEGABYTES && limitIsFew) {
            warnings.add("rusage[mem=" + reserved.megabytes() + "] is taken as megabytes" + GIVE_A_UNIT);
        }
        Per per = reservedPer.orElse(conf.perTask() ? Per.TASK : Per.HOST);
        boolean onOneHost = (count(Field.TASKS) == 1 && !fields.containsKey(Field.NODES.name()))
                || "1".equals(fields.get(Field.NODES.name()));
        long ofHost = Math.max(free.megabytes(), conf.perTask() ? 0 : limitIn(conf));
        long each = per == Per.JOB
                ? Math.ceilDiv(reserved.megabytes(), onOneHost ? 1 : count(Field.TASKS))
                : reserved.megabytes();
        each = Math.max(each, conf.perTask() ? limitIn(conf) : 0);
        boolean byTask = per == Per.TASK || (per == Per.JOB && !onOneHost);
        int beside = onOneHost ? count(Field.TASKS) : count(Field.TASKS_PER_NODE);
        if (byTask && each * beside >= ofHost) {
            set(Field.MEMORY_PER_CPU, Math.ceilDiv(each, count(Field.CPUS_PER_TASK)));
        } else if (byTask && !onOneHost && !fields.containsKey(Field.TASKS_PER_NODE.name())) {
            // A host may have one task or all of them.
            set(Field.MEMORY, Math.max(ofHost, each * count(Field.TASKS)));
        } else {
            set(Field.MEMORY, Math.max(ofHost, each));
        }
    }

    /** LSF's own default is kilobytes, which tools follow, but most sites set megabytes, which people follow. */
    private long limitIn(LsfConf conf) {
        if (limit.isEmpty()) {
            return 0;
        }
        if (!LsfConf.isBare(limit) || !conf.unit().isEmpty()) {
            return conf.size(limit).megabytes();
        }
        double number = Double.parseDouble(limit);
        boolean beside = reserved.megabytes() > 0;
        boolean kilobytes = number
                >= (beside
                        ? Math.min(512.0 * reserved.megabytes(), Math.max(LEAST_KILOBYTES, 4.0 * reserved.megabytes()))
                        : LEAST_KILOBYTES);
        if (!beside && number < SURELY_KILOBYTES) {
            warnings.add("-M " + limit + " is taken as " + (kilobytes ? "kilobytes" : "megabytes") + GIVE_A_UNIT);
        }
        return Memory.parse(limit + (kilobytes ? "K" : "M")).megabytes();
    }
}
