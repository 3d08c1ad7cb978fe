package io.karve.cli.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** One item of a {@code -S} list such as {@code P,t,-p}. */
public record SortKey<C>(C column, boolean descending) {
    public static <C extends Column> List<SortKey<C>> parse(String text, List<C> columns) {
        var keys = new ArrayList<SortKey<C>>();
        for (String item : text.split(",", -1)) {
            String key = item.startsWith("-") || item.startsWith("+") ? item.substring(1) : item;
            C column = key.length() == 1 ? Columns.byLetter(columns, key.charAt(0)) : Columns.byName(columns, key);
            keys.add(new SortKey<>(column, item.startsWith("-")));
        }
        return keys;
    }

    /** Rows that the keys do not tell apart keep their order. */
    public static <C, R> void sort(List<R> rows, List<SortKey<C>> keys, Function<C, Comparator<R>> orders) {
        for (SortKey<C> key : keys.reversed()) {
            Comparator<R> order = orders.apply(key.column());
            rows.sort(key.descending() ? order.reversed() : order);
        }
    }
}
