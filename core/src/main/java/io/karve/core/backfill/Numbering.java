package io.karve.core.backfill;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives small numbers to values for as long as they are in use, so that arrays can stand in for maps. */
final class Numbering<T> {
    private final Map<T, Integer> numbers = new HashMap<>();
    private final List<T> values = new ArrayList<>();
    private final Deque<Integer> unused = new ArrayDeque<>();
    private int[] uses = new int[1];

    int acquire(T value) {
        int number = numbers.computeIfAbsent(value, _ -> {
            if (unused.isEmpty()) {
                values.add(value);
                return values.size() - 1;
            }
            values.set(unused.element(), value);
            return unused.remove();
        });
        uses = number < uses.length ? uses : Arrays.copyOf(uses, 2 * number);
        uses[number]++;
        return number;
    }

    void release(int number) {
        if (--uses[number] == 0) {
            numbers.remove(values.get(number));
            unused.push(number);
        }
    }

    T get(int number) {
        return values.get(number);
    }

    /** All numbers are below this. */
    int bound() {
        return values.size();
    }

    Set<T> inUse() {
        return numbers.keySet();
    }
}
