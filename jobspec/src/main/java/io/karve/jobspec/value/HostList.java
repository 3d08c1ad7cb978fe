package io.karve.jobspec.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Node names in a given order, written as Slurm does: {@code n[1-4,7],gpu[01-02]}. */
public record HostList(List<String> names) {
    public static final HostList EMPTY = new HostList(List.of());

    /** Runs of digits compare as numbers, so n2 comes before n10. */
    public static final Comparator<String> NATURAL_ORDER = HostList::compareNaturally;

    public static final int MAX_NAMES = 100_000;

    private static final int MAX_NAME_LENGTH = 253;
    private static final int MAX_BRACKETS = 8;
    private static final int MAX_DIGITS = 18;
    private static final Pattern PART = Pattern.compile("([\\w.-]++)|\\[([\\d,-]++)]|[,\\s]");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    public HostList {
        names = List.copyOf(names);
    }

    /** The distinct names in natural order. */
    public static HostList sorted(Collection<String> names) {
        return new HostList(names.stream().distinct().sorted(NATURAL_ORDER).toList());
    }

    /** Expands the list, keeping its order and its repeats. A name may have several brackets: r[1-2]n[1-8]. */
    public static HostList parse(String text) {
        var names = new ArrayList<String>();
        String list = text + ",";
        List<String> stems = List.of("");
        int brackets = 0;
        Matcher part = PART.matcher(list);
        for (int at = 0; at < list.length(); at = part.end()) {
            if (!part.region(at, list.length()).lookingAt()) {
                throw notAList();
            }
            if (part.group(1) != null) {
                stems = extended(stems, List.of(part.group(1)));
            } else if (part.group(2) != null) {
                if (++brackets > MAX_BRACKETS) {
                    throw new InvalidInputException("a name has at most " + MAX_BRACKETS + " brackets");
                }
                stems = extended(stems, numbers(part.group(2)));
            } else if (!stems.getFirst().isEmpty()) {
                requireFew((long) names.size() + stems.size());
                names.addAll(stems);
                stems = List.of("");
                brackets = 0;
            }
        }
        return new HostList(names);
    }

    private static List<String> extended(List<String> stems, List<String> endings) {
        requireFew((long) stems.size() * endings.size());
        var longer = new ArrayList<String>();
        for (String stem : stems) {
            for (String ending : endings) {
                if (stem.length() + ending.length() > MAX_NAME_LENGTH) {
                    throw new InvalidInputException("a node's name has at most " + MAX_NAME_LENGTH + " characters");
                }
                longer.add(stem + ending);
            }
        }
        return longer;
    }

    private static List<String> numbers(String ranges) {
        var numbers = new ArrayList<String>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                throw notAList();
            }
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) {
                throw notAList();
            }
            requireFew(numbers.size() + last - first + 1);
            for (long number = first; number <= last; number++) {
                numbers.add(Numbers.padded(number, range.group(1).length()));
            }
        }
        return numbers;
    }

    private static void requireFew(long count) {
        if (count > MAX_NAMES) {
            throw new InvalidInputException("a host list names at most " + MAX_NAMES + " nodes");
        }
    }

    private static InvalidInputException notAList() {
        return new InvalidInputException("expected node names such as n1,n3 or n[1-4,7]");
    }

    public boolean isEmpty() {
        return names.isEmpty();
    }

    /** Folds neighbours that differ only in a final number, and keeps the order. */
    @Override
    public String toString() {
        var groups = new StringJoiner(",");
        int start = 0;
        while (start < names.size()) {
            String stem = stem(names.get(start));
            int end = start + 1;
            while (end < names.size() && isNumbered(names.get(start), stem) && isNumbered(names.get(end), stem)) {
                end++;
            }
            groups.add(end == start + 1 ? names.get(start) : stem + ranges(names.subList(start, end), stem.length()));
            start = end;
        }
        return groups.toString();
    }

    private static String ranges(List<String> group, int stemLength) {
        var ranges = new StringJoiner(",", "[", "]");
        int start = 0;
        while (start < group.size()) {
            String first = group.get(start).substring(stemLength);
            int end = start + 1;
            while (end < group.size()
                    && group.get(end)
                            .substring(stemLength)
                            .equals(Numbers.padded(Long.parseLong(first) + end - start, first.length()))) {
                end++;
            }
            ranges.add(
                    end == start + 1 ? first : first + "-" + group.get(end - 1).substring(stemLength));
            start = end;
        }
        return ranges.toString();
    }

    private static boolean isNumbered(String name, String stem) {
        return name.length() > stem.length() && stem(name).equals(stem);
    }

    private static String stem(String name) {
        int end = name.length();
        while (end > Math.max(0, name.length() - MAX_DIGITS) && Character.isDigit(name.charAt(end - 1))) {
            end--;
        }
        return name.substring(0, end);
    }

    private static int compareNaturally(String left, String right) {
        int l = 0;
        int r = 0;
        while (l < left.length() && r < right.length()) {
            int leftEnd = endOfDigits(left, l);
            int rightEnd = endOfDigits(right, r);
            boolean numbers = leftEnd > l && rightEnd > r;
            int order = numbers
                    ? Long.compare(Long.parseLong(left, l, leftEnd, 10), Long.parseLong(right, r, rightEnd, 10))
                    : Character.compare(left.charAt(l), right.charAt(r));
            if (order != 0) {
                return order;
            }
            l = numbers ? leftEnd : l + 1;
            r = numbers ? rightEnd : r + 1;
        }
        int byRest = Integer.compare(left.length() - l, right.length() - r);
        return byRest != 0 ? byRest : left.compareTo(right);
    }

    private static int endOfDigits(String name, int start) {
        int end = start;
        while (end < Math.min(name.length(), start + MAX_DIGITS) && Character.isDigit(name.charAt(end))) {
            end++;
        }
        return end;
    }
}
