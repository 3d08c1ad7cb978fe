package io.karve.jobspec.pbs;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What -l asks for. */
public final class ResourceList {
    static final List<String> KNOWN = List.of(
            "select",
            "place",
            "nodes",
            "procs",
            "ncpus",
            "ngpus",
            "mem",
            "pmem",
            "vmem",
            "pvmem",
            "walltime",
            "min_walltime",
            "max_walltime",
            "host",
            "feature",
            "qos",
            "naccesspolicy");

    private static final String NO_CPU_TIME = "CPU time is not limited; limit the job with walltime";
    private static final String IN_A_CHUNK = "it belongs in a chunk, as in select=2:ncpus=8:mpiprocs=4:ompthreads=2";
    private static final Map<String, String> REFUSED = Map.of(
            "cput", NO_CPU_TIME,
            "pcput", NO_CPU_TIME,
            "mpiprocs", IN_A_CHUNK,
            "ompthreads", IN_A_CHUNK,
            "ppn", "it belongs to nodes, as in nodes=2:ppn=8",
            "gpus", "it belongs to nodes, as in nodes=1:ppn=8:gpus=2",
            "file", "the size of files is not limited; leave it out",
            "nice", "a job has its cores to itself; lower its place in the queue with -p",
            "arch", "require a feature of the nodes with feature=NAME");

    /** Each of these says how many CPUs the job has. */
    private static final List<String> SIZES = List.of("select", "nodes", "procs", "ncpus");

    private final Pairs pairs;

    public ResourceList(CommandLine line) {
        pairs = new Pairs(line, PbsFlags.RESOURCES, KNOWN, REFUSED);
    }

    /** Whether it says anew how many nodes, CPUs and GPUs the job has. */
    public boolean givesSize() {
        return SIZES.stream().anyMatch(pairs::has);
    }

    /** Whether its memory is that of all nodes together, and so hangs on how many they are. */
    public boolean givesTotalMemory() {
        return pairs.has("mem") || pairs.has("vmem");
    }

    JobRequest request() {
        JobRequest request = withMemory(sized());
        request = pairs.apply(request, "ngpus", Field.GPUS_PER_NODE, this::onlyWithoutChunks);
        request = pairs.apply(
                request,
                "max_walltime",
                Field.TIME_LIMIT,
                text -> Units.length(text).toString());
        request = pairs.apply(
                request,
                "walltime",
                Field.TIME_LIMIT,
                text -> Units.length(text).toString());
        request = pairs.apply(
                request,
                "min_walltime",
                Field.TIME_MIN,
                text -> Units.length(text).toString());
        request = pairs.apply(request, "host", Field.NODE_LIST, text -> text);
        request = pairs.apply(request, "qos", Field.QOS, text -> text);
        String others =
                request.get(Field.CONSTRAINT).map(features -> "&" + features).orElse("");
        request = pairs.apply(request, "feature", Field.CONSTRAINT, text -> text.replace(':', '&') + others);
        return pairs.apply(request, "naccesspolicy", Field.EXCLUSIVE, text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "singlejob" -> "true";
            case "shared" -> "false";
            default -> throw new InvalidInputException("expected singlejob or shared");
        });
    }

    /** Those of each rank. Torque's way to ask says nothing of threads. */
    Optional<Integer> threads() {
        return pairs.get("select", Chunks::ofSelect)
                .map(Chunks::each)
                .map(each -> each.threads() > 0 ? each.threads() : Math.max(1, each.cpus() / each.ranks()))
                .or(() -> pairs.get("ncpus", Chunks::count));
    }

    private JobRequest sized() {
        List<String> ways = SIZES.stream().filter(pairs::has).toList();
        if (ways.size() > 1) {
            throw new InvalidInputException("-l has both " + ways.get(0) + " and " + ways.get(1) + "; keep one");
        }
        Set<String> place = pairs.get("place", ResourceList::place).orElse(Set.of());
        JobRequest request = pairs.get("select", text -> placed(Chunks.ofSelect(text), place))
                .or(() -> pairs.get(
                        "nodes",
                        text -> place.contains("pack")
                                ? Chunks.ofNodes(text).packed()
                                : Chunks.ofNodes(text).scattered()))
                .or(() -> pairs.get(
                        "procs", text -> placed(Chunks.ofSelect(Integer.toString(Chunks.count(text))), place)))
                .or(() -> pairs.get(
                        "ncpus",
                        text -> Chunks.ofSelect("ncpus=" + Chunks.count(text)).packed()))
                .orElse(JobRequest.EMPTY);
        return place.contains("excl") || place.contains("exclhost") ? request.with(Field.EXCLUSIVE, "true") : request;
    }

    private static JobRequest placed(Chunks chunks, Set<String> place) {
        if (place.contains("pack")) {
            return chunks.packed();
        }
        return place.contains("scatter") || place.contains("vscatter") ? chunks.scattered() : chunks.free();
    }

    private static Set<String> place(String text) {
        List<String> words = List.of(text.split(":", -1));
        if (words.stream().anyMatch(word -> word.startsWith("group="))) {
            throw new InvalidInputException(
                    "group is not supported: jobs are kept under few switches anyway; leave it out");
        }
        long arrangements = words.stream()
                .filter(word -> word.matches("free|pack|v?scatter"))
                .count();
        long sharings = words.stream()
                .filter(word -> word.matches("excl(host)?|shared"))
                .count();
        if (arrangements > 1 || sharings > 1 || arrangements + sharings < words.size()) {
            throw new InvalidInputException(
                    "expected one of free, pack, scatter and vscatter, and one of shared, excl and exclhost");
        }
        return Set.copyOf(words);
    }

    private String onlyWithoutChunks(String gpus) {
        if (pairs.has("select") || pairs.has("nodes") || pairs.has("procs")) {
            throw new InvalidInputException("give GPUs in the chunk, as in select=1:ngpus=2 or nodes=1:gpus=2");
        }
        return Integer.toString(Numbers.parse(gpus, 0, Integer.MAX_VALUE));
    }

    /** Jobs do not swap, so virtual memory counts only where the resident is not given. */
    private JobRequest withMemory(JobRequest size) {
        boolean inChunks = size.memory().isPresent() || size.memoryPerCpu().isPresent();
        String kind = inChunks || pairs.has("mem") || pairs.has("pmem") ? "mem" : "vmem";
        Function<String, Long> megabytes = text -> {
            if (inChunks) {
                throw new InvalidInputException("the chunks say how much memory they have; keep one");
            }
            return Units.size(text);
        };
        long ofJob = pairs.get(kind, megabytes).orElse(0L);
        long ofProcess = pairs.get("p" + kind, megabytes).orElse(0L);
        if (ofJob + ofProcess == 0) {
            return size;
        }
        long cpusPerTask = size.cpusPerTask().orElse(1);
        int nodes = size.nodes().map(NodeRange::min).orElse(1);
        long tasks = size.tasks()
                .map(Long::valueOf)
                .orElse((long) nodes * size.tasksPerNode().orElse(1));
        // The job is held to what it reserves, so it gets enough for either limit.
        long eachTask = Math.ceilDiv(ofJob, tasks);
        if (ofProcess > eachTask || size.tasks().isPresent()) {
            return size.with(
                    Field.MEMORY_PER_CPU, Long.toString(Math.ceilDiv(Math.max(ofProcess, eachTask), cpusPerTask)));
        }
        return size.with(Field.MEMORY, Long.toString(Math.ceilDiv(ofJob, nodes)));
    }
}
