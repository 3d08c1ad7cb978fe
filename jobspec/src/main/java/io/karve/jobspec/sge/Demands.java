package io.karve.jobspec.sge;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What all the -l of a job ask for. Of a resource that is named twice, the last counts. */
public final class Demands {
    public static final List<String> OF_PROCESSES =
            List.of("h_cpu", "s_cpu", "h_core", "s_core", "h_fsize", "s_fsize", "h_stack", "s_stack");
    public static final String BY_ULIMIT = "set it with ulimit in the script";

    private static final int MOST = 64;
    /** Grid Engine's usual time between the signal of a soft limit and the kill. */
    private static final int NOTICE_SECONDS = 60;

    private static final Map<String, String> SHORT_NAMES = Map.of(
            "h", "hostname", "mf", "mem_free", "vf", "virtual_free", "excl", "exclusive", "s", "slots", "q", "qname");
    private static final Set<String> MEMORY = Set.of(
            "h_vmem", "s_vmem", "mem_free", "m_mem_free", "virtual_free", "h_rss", "s_rss", "h_data", "s_data", "mem");

    private final Map<String, Memory> memory = new HashMap<>();
    private final Map<String, String> counts = new TreeMap<>();
    private final Map<String, String> features = new TreeMap<>();
    private TimeLimit soft = TimeLimit.UNLIMITED;
    private JobRequest request = JobRequest.EMPTY;

    private Demands() {}

    /** Those that have a meaning of their own. */
    public static Set<String> names() {
        var names = new TreeSet<>(MEMORY);
        names.addAll(SHORT_NAMES.values());
        names.addAll(List.of("h_rt", "s_rt", "gpu", "gpus", "ngpus", "num_gpu"));
        return names;
    }

    static JobRequest of(CommandLine line) {
        var demands = new Demands();
        for (Given given : line.flags()) {
            if (given.flag().equals(SgeOption.RESOURCES.flag())) {
                var _ = given.parse(demands::add);
            }
        }
        return demands.request();
    }

    private Demands add(String list) {
        String[] items = list.split(",", -1);
        if (items.length > MOST) {
            throw new InvalidInputException("a list has at most " + MOST + " resources");
        }
        for (String item : items) {
            String[] pair = item.strip().split("=", 2);
            add(SHORT_NAMES.getOrDefault(pair[0], pair[0]), pair.length == 1 ? "true" : pair[1]);
        }
        return this;
    }

    private void add(String name, String value) {
        switch (name) {
            case "h_rt" -> set(Field.TIME_LIMIT, SgeValues.time(value));
            case "s_rt" -> soft = SgeValues.time(value);
            case "gpu", "gpus", "ngpus", "num_gpu" -> set(Field.GPUS_PER_NODE, gpus(value));
            case "exclusive" -> set(Field.EXCLUSIVE, isTrue(value) || (!isFalse(value) && SgeValues.truth(value)));
            case "slots" -> request = new Slots("smp", Numbers.parse(value, 1, HostList.MAX_NAMES)).applyTo(request);
            case "qname" -> set(Field.PARTITION, value);
            case "hostname" -> hosts(value);
            default -> addOther(name, value);
        }
    }

    /** Of the site's own, a count is a resource of the nodes, and anything else a feature. */
    private void addOther(String name, String value) {
        if (MEMORY.contains(name)) {
            memory.put(name, SgeValues.memory(value));
        } else if (OF_PROCESSES.contains(name)) {
            throw InvalidInputException.unsupported(name, BY_ULIMIT);
        } else if (!name.matches("[A-Za-z][\\w.-]*+") || isFalse(value) || !value.matches("[\\w.-]++")) {
            throw new InvalidInputException("expected resources such as h_rt=1:00:00,h_vmem=2G; of the site's own, a"
                    + " feature as NAME or NAME=WORD, and a resource of the nodes as NAME=COUNT");
        } else if (value.matches("[\\d.]++[KMGTkmgt]?")) {
            counts.put(name, name + ":" + value);
            set(Field.GRES, String.join(",", counts.values()));
        } else {
            features.put(name, isTrue(value) ? name : name + "=" + value);
            set(Field.CONSTRAINT, String.join("&", features.values()));
        }
    }

    private static int gpus(String value) {
        return isTrue(value) ? 1 : isFalse(value) ? 0 : Numbers.parse(value, 0, Short.MAX_VALUE);
    }

    private void hosts(String expression) {
        if (expression.matches("[\\w.-]++")) {
            set(Field.NODE_LIST, expression);
        } else if (expression.matches("!\\([\\w.|-]++\\)|![\\w.-]++(?:&![\\w.-]++)*+")) {
            set(Field.EXCLUDE, expression.replaceAll("[!()|&]", ","));
        } else {
            throw new InvalidInputException(
                    "expected one host, or hosts to keep off as in !(n1|n2); for a choice of hosts"
                            + " give them a feature or a partition");
        }
    }

    private static boolean isTrue(String value) {
        return value.equalsIgnoreCase("true") || value.equals("1");
    }

    private static boolean isFalse(String value) {
        return value.equalsIgnoreCase("false") || value.equals("0");
    }

    private void set(Field<?> field, Object value) {
        request = request.with(field, value.toString());
    }

    private JobRequest request() {
        memory.values().stream()
                .max(Comparator.naturalOrder())
                .filter(most -> !most.equals(Memory.NONE))
                .ifPresent(most -> set(Field.MEMORY_PER_CPU, most));
        if (!soft.isUnlimited()) {
            TimeLimit hard = request.timeLimit()
                    .filter(limit -> !limit.isUnlimited())
                    .orElse(new TimeLimit(soft.seconds() + NOTICE_SECONDS));
            set(Field.TIME_LIMIT, hard);
            if (hard.exceeds(soft)) {
                String signal = "B:USR1@" + (hard.seconds() - soft.seconds());
                request = InvalidInputException.at(
                        "the seconds from s_rt to h_rt", () -> request.with(Field.SIGNAL, signal));
            }
        }
        return request;
    }
}
