package io.karve.cli.table;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.stream.Stream;

/** The unit in which memory is printed. */
public enum MemoryUnit {
    K,
    M,
    G,
    T,
    P,
    /** As in Slurm, the largest of which it is a number of wholes and halves. */
    FITTING;

    public static MemoryUnit parse(String text) {
        String letter = text.toUpperCase(Locale.ROOT);
        if (letter.length() != 1 || !"KMGTP".contains(letter)) {
            throw new InvalidInputException("expected one of K, M, G, T and P");
        }
        return valueOf(letter);
    }

    public String text(Memory memory) {
        if (memory.megabytes() == 0) {
            return "0";
        }
        return (this == FITTING ? fitting(memory.bytes()) : this).text(memory.bytes());
    }

    private static MemoryUnit fitting(long bytes) {
        return Stream.of(P, T, G)
                .filter(unit -> bytes >= unit.bytes() && bytes % (unit.bytes() / 2) == 0)
                .findFirst()
                .orElse(M);
    }

    private long bytes() {
        return 1L << (10 * ("KMGTP".indexOf(name()) + 1));
    }

    /** In this unit, which is not FITTING. */
    public String text(long bytes) {
        long unit = bytes();
        int decimals = bytes % unit == 0 ? 0 : 2;
        return BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(unit), decimals, RoundingMode.HALF_EVEN) + name();
    }
}
