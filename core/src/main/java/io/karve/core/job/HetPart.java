package io.karve.core.job;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Memory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One part of a heterogeneous job. Its nodes are its own, and follow those of the part before in the job's list. */
public record HetPart(String partition, Size size, Price price) {
    /** Cuts what a job has one of for each node into a list for each part. */
    public static <T> List<List<T>> cut(List<T> byNode, List<HetPart> parts) {
        var lists = new ArrayList<List<T>>();
        int from = 0;
        for (HetPart part : parts) {
            lists.add(byNode.subList(from, from + part.size.nodes()));
            from += part.size.nodes();
        }
        return lists;
    }

    /** As a whole job shows them. */
    public static String partitionsOf(List<HetPart> parts) {
        return parts.stream().map(HetPart::partition).distinct().collect(Collectors.joining(","));
    }

    public static Price priceOf(List<HetPart> parts) {
        return new Price(
                parts.stream().mapToLong(part -> part.price.millionths()).sum());
    }

    /** One for all the parts in each partition. */
    public static List<HetPart> byPartition(List<HetPart> parts) {
        var sums = new LinkedHashMap<String, HetPart>();
        parts.forEach(part -> sums.merge(
                part.partition,
                part,
                (one, other) -> new HetPart(one.partition, one.size.plus(other.size), priceOf(List.of(one, other)))));
        return List.copyOf(sums.values());
    }

    /** A job's options with its parts, which is how those travel and are recorded. */
    public static Map<String, String> addTo(Map<String, String> options, List<HetPart> parts) {
        if (parts.isEmpty()) {
            return options;
        }
        var all = new TreeMap<>(options);
        all.put(Field.PART_SIZES.name(), parts.stream().map(HetPart::text).collect(Collectors.joining(",")));
        return all;
    }

    /** None for an ordinary job. */
    public static List<HetPart> in(Map<String, String> options) {
        String text = options.get(Field.PART_SIZES.name());
        return text == null
                ? List.of()
                : Stream.of(text.split(",", -1)).map(HetPart::parse).toList();
    }

    private String text() {
        return Stream.of(
                        size.nodes(),
                        size.tasks(),
                        size.cpus(),
                        size.memory().megabytes(),
                        size.gpus(),
                        price.millionths(),
                        partition)
                .map(String::valueOf)
                .collect(Collectors.joining(":"));
    }

    private static HetPart parse(String text) {
        String[] words = text.split(":", 7);
        return new HetPart(
                words[6],
                new Size(
                        Integer.parseInt(words[0]),
                        Integer.parseInt(words[1]),
                        Integer.parseInt(words[2]),
                        new Memory(Long.parseLong(words[3])),
                        Integer.parseInt(words[4])),
                new Price(Long.parseLong(words[5])));
    }
}
