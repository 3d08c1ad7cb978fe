package io.karve.jobspec.pbs;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Parts of a job that are all alike, each on one node: what {@code select=} and Torque's {@code nodes=} ask for.
 *
 * @param hosts the nodes that some of them name
 */
record Chunks(int count, Each each, List<String> hosts) {

    private static final List<String> OF_SELECT =
            List.of("ncpus", "mpiprocs", "ompthreads", "mem", "vmem", "ngpus", "host", "vnode");
    private static final List<String> OF_NODES = List.of("ppn", "gpus");

    /** Zero where nothing is said of memory, GPUs or threads. */
    record Each(int cpus, int ranks, int threads, long megabytes, int gpus, List<String> features) {
        /** Every rank has whole CPUs of its own. */
        int cpusPerRank() {
            return Math.ceilDiv(cpus, ranks);
        }
    }

    static Chunks ofSelect(String text) {
        return sum(text, Chunks::selected);
    }

    static Chunks ofNodes(String text) {
        return sum(text, Chunks::nodeSpec);
    }

    private static Chunks sum(String text, Function<List<String>, Chunks> parser) {
        List<Chunks> terms = Stream.of(text.split("\\+", -1))
                .map(term -> parser.apply(List.of(term.split(":", -1))))
                .toList();
        if (terms.stream().map(Chunks::each).distinct().count() > 1) {
            throw new InvalidInputException("parts of different sizes are not supported; ask for the largest in each");
        }
        List<String> hosts =
                terms.stream().flatMap(term -> term.hosts().stream()).toList();
        if (Set.copyOf(hosts).size() < hosts.size()) {
            throw new InvalidInputException("a node is named twice; ask for all of its CPUs in one part");
        }
        return new Chunks(
                count(Long.toString(terms.stream().mapToLong(Chunks::count).sum())),
                terms.getFirst().each(),
                hosts);
    }

    private static Chunks selected(List<String> words) {
        boolean counted = !words.getFirst().contains("=");
        int count = counted ? InvalidInputException.at("the count of chunks", () -> count(words.getFirst())) : 1;
        Map<String, String> values = values(words.subList(counted ? 1 : 0, words.size()), OF_SELECT);
        String host = values.getOrDefault("host", values.get("vnode"));
        if (host != null && count > 1) {
            throw new InvalidInputException("several chunks name one node; ask for all of its CPUs in one chunk");
        }
        String memory = values.containsKey("mem") ? "mem" : "vmem";
        String size = values.get(memory);
        return new Chunks(
                count,
                new Each(
                        number(values, "ncpus", 1),
                        number(values, "mpiprocs", 1),
                        number(values, "ompthreads", 0),
                        size == null ? 0 : InvalidInputException.at(memory, () -> Units.size(size)),
                        number(values, "ngpus", 0),
                        List.of()),
                host == null ? List.of() : List.of(host));
    }

    /** A count or a node's name, and then ppn, gpus and the nodes' properties. */
    private static Chunks nodeSpec(List<String> words) {
        String first = words.getFirst();
        boolean named = first.matches("[A-Za-z][\\w.-]*");
        List<String> rest = words.subList(1, words.size());
        List<String> features =
                rest.stream().filter(word -> !word.contains("=")).toList();
        if (features.stream().anyMatch(word -> word.matches("exclusive_(process|thread)|shared|default|reseterr"))) {
            throw new InvalidInputException(
                    "a GPU's mode is not supported: a job has its GPUs to itself; leave it out");
        }
        Map<String, String> values =
                values(rest.stream().filter(word -> word.contains("=")).toList(), OF_NODES);
        int ranks = number(values, "ppn", 1);
        return new Chunks(
                named ? 1 : count(first),
                new Each(ranks, ranks, 0, 0, number(values, "gpus", 0), features),
                named ? List.of(first) : List.of());
    }

    private static Map<String, String> values(List<String> pairs, List<String> known) {
        var values = new HashMap<String, String>();
        for (String pair : pairs) {
            values.put(Pairs.nameOf(pair, known, Map.of()), pair.substring(pair.indexOf('=') + 1));
        }
        return values;
    }

    /** The least that may be said is also the default. */
    private static int number(Map<String, String> values, String name, int least) {
        String text = values.get(name);
        return text == null
                ? least
                : InvalidInputException.at(name, () -> Numbers.parse(text, least, Field.MOST_COUNT));
    }

    static int count(String text) {
        return Numbers.parse(text, 1, Field.MOST_COUNT);
    }

    /** Each on a node of its own. */
    JobRequest scattered() {
        return onNodes(count, 1);
    }

    /** All on one node. */
    JobRequest packed() {
        return onNodes(1, count);
    }

    /** Wherever they fit. Only a chunk that is one task can be placed so, and the others are scattered. */
    JobRequest free() {
        if (count == 1 || each.ranks() > 1 || !hosts.isEmpty()) {
            return scattered();
        }
        JobRequest request = common().with(Field.TASKS, Integer.toString(count));
        request = withAmount(request, Field.MEMORY_PER_CPU, Math.ceilDiv(each.megabytes(), each.cpus()));
        return withAmount(request, Field.GPUS_PER_TASK, each.gpus());
    }

    private JobRequest onNodes(int nodes, long chunksOnEach) {
        JobRequest request = common().with(Field.NODES, Integer.toString(nodes))
                .with(Field.TASKS_PER_NODE, Long.toString(chunksOnEach * each.ranks()));
        request = withAmount(request, Field.MEMORY, chunksOnEach * each.megabytes());
        return withAmount(request, Field.GPUS_PER_NODE, chunksOnEach * each.gpus());
    }

    private JobRequest common() {
        JobRequest request =
                withAmount(JobRequest.EMPTY, Field.CPUS_PER_TASK, each.cpusPerRank() > 1 ? each.cpusPerRank() : 0);
        if (!hosts.isEmpty()) {
            request = request.with(Field.NODE_LIST, String.join(",", hosts));
        }
        return each.features().isEmpty() ? request : request.with(Field.CONSTRAINT, String.join("&", each.features()));
    }

    private static JobRequest withAmount(JobRequest request, Field<?> field, long amount) {
        return amount == 0 ? request : request.with(field, Long.toString(amount));
    }
}
