package io.karve.jobspec.request;

import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is said of each part of a heterogeneous job after the first. As text: {@code {nodes=2&tasks=8}{gpus=1}}. */
public record FurtherParts(List<JobRequest> said) {
    /** With the first. */
    public static final int MOST = 32;

    /** The fields that each part has of its own. All others are the whole job's. */
    public static final Set<Field<?>> OWN = Set.of(
            Field.NAME,
            Field.PARTITION,
            Field.NODES,
            Field.TASKS,
            Field.TASKS_PER_NODE,
            Field.CPUS_PER_TASK,
            Field.THREADS_PER_CORE,
            Field.TASKS_PER_CORE,
            Field.TASKS_PER_SOCKET,
            Field.SOCKETS_PER_NODE,
            Field.CORES_PER_SOCKET,
            Field.MIN_CPUS,
            Field.OVERCOMMIT,
            Field.TMP_DISK,
            Field.PREFER,
            Field.HINT,
            Field.DISTRIBUTION,
            Field.MEMORY,
            Field.MEMORY_PER_CPU,
            Field.GPUS_PER_NODE,
            Field.GPUS,
            Field.GPUS_PER_TASK,
            Field.TASKS_PER_GPU,
            Field.CPUS_PER_GPU,
            Field.MEMORY_PER_GPU,
            Field.GPU_BIND,
            Field.GRES,
            Field.EXCLUSIVE,
            Field.CONSTRAINT,
            Field.NODE_LIST,
            Field.EXCLUDE);

    /** Those that a part takes from the one before, unless it says otherwise. */
    static final Set<Field<?>> CARRIED = Set.of(Field.NAME, Field.MEMORY, Field.EXCLUDE, Field.DISTRIBUTION);

    private static final Pattern PART = Pattern.compile("\\G\\{([^{}]*+)}");

    public FurtherParts {
        requireFew(said.size() + 1);
        said = List.copyOf(said);
        for (JobRequest part : said) {
            part.only(field -> !OWN.contains(field)).toMap().keySet().stream()
                    .findFirst()
                    .ifPresent(field -> {
                        throw notOwn(field);
                    });
        }
    }

    private static InvalidInputException notOwn(String field) {
        return new InvalidInputException(field + " is the whole job's; give it to the first part");
    }

    public static void requireFew(int parts) {
        if (parts > MOST) {
            throw new InvalidInputException("a heterogeneous job or step has at most " + MOST + " parts");
        }
    }

    static FurtherParts parse(String text) {
        List<String> parts = PART.matcher(text)
                .results()
                .limit(MOST)
                .map(part -> part.group(1))
                .toList();
        requireFew(parts.size() + 1);
        if (parts.isEmpty()
                || parts.stream().mapToInt(part -> part.length() + 2).sum() != text.length()) {
            throw new InvalidInputException("expected each part's fields in braces, as in {nodes=2&tasks=8}");
        }
        return new FurtherParts(parts.stream().map(FurtherParts::part).toList());
    }

    private static JobRequest part(String text) {
        var fields = new HashMap<String, String>();
        for (String pair : text.isEmpty() ? new String[0] : text.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (!OWN.contains(Field.named(sides[0]))) {
                throw notOwn(sides[0]);
            }
            fields.put(sides[0], sides.length == 1 ? "" : unescaped(sides[1]));
        }
        return JobRequest.fromMap(fields);
    }

    private static String escaped(String value) {
        return value.replace("%", "%25").replace("&", "%26").replace("{", "%7B").replace("}", "%7D");
    }

    private static String unescaped(String text) {
        return text.replace("%7D", "}").replace("%7B", "{").replace("%26", "&").replace("%25", "%");
    }

    /** Part by part. */
    FurtherParts over(FurtherParts weaker) {
        return new FurtherParts(IntStream.range(0, Math.max(said.size(), weaker.said.size()))
                .mapToObj(at -> saidOf(at).over(weaker.saidOf(at)))
                .toList());
    }

    private JobRequest saidOf(int at) {
        return at < said.size() ? said.get(at) : JobRequest.EMPTY;
    }

    /** Refuses what a job with these parts cannot have. */
    void requireFitting(JobRequest job) {
        require(job.array().isEmpty(), "be an array (--array); submit one for each index");
        require(job.get(Field.SWITCHES).isEmpty(), "wait for few switches (--switches); leave it out");
        require(!job.get(Field.SPREAD).orElse(false), "be spread (--spread-job); give each part its --nodes");
        require(!job.get(Field.NO_KILL).orElse(false), "outlive the loss of a node (--no-kill); leave it out");
        require(job.get(Field.DIALECT).orElse(Dialect.SLURM) == Dialect.SLURM, "be of another dialect than slurm");
        require(
                Stream.concat(Stream.of(job), said.stream())
                        .allMatch(part -> part.partitions().size() < 2),
                "have a list of partitions; name one for each part");
    }

    private static void require(boolean met, String otherwise) {
        if (!met) {
            throw new InvalidInputException("a heterogeneous job cannot " + otherwise).asRefusal();
        }
    }

    @Override
    public String toString() {
        return said.stream()
                .map(part -> part.toMap().entrySet().stream()
                        .map(field -> field.getKey() + "=" + escaped(field.getValue()))
                        .collect(Collectors.joining("&", "{", "}")))
                .collect(Collectors.joining());
    }
}
