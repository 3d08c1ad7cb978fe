package io.karve.cli.reports;

import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.Amounts;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** What a report can count, which Slurm calls a TRES. Memory is in megabytes, and energy in watts, so that its seconds are joules. */
enum Resource {
    CPU("cpu"),
    MEMORY("mem"),
    ENERGY("energy"),
    NODE("node"),
    BILLING("billing"),
    GPU("gres/gpu");

    private final String word;

    Resource(String word) {
        this.word = word;
    }

    static List<Resource> parse(String list) {
        return Lists.split(list).stream()
                .flatMap(word -> word.equalsIgnoreCase("all") ? Stream.of(values()) : Stream.of(named(word)))
                .distinct()
                .toList();
    }

    private static Resource named(String word) {
        return Stream.of(values())
                .filter(resource -> resource.word.equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException("there are cpu, mem, energy, node, billing, gres/gpu and all"));
    }

    String word() {
        return word;
    }

    BigDecimal in(Amounts amounts) {
        return switch (this) {
            case CPU -> BigDecimal.valueOf(amounts.cpus());
            case MEMORY -> BigDecimal.valueOf(amounts.megabytes());
            case ENERGY -> BigDecimal.valueOf(amounts.milliwatts(), 3);
            case NODE -> BigDecimal.valueOf(amounts.nodes());
            case BILLING -> amounts.billing();
            case GPU -> BigDecimal.valueOf(amounts.gpus());
        };
    }
}
