package io.karve.jobspec.script;

import io.karve.jobspec.value.Allowance;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The file of {@code srun --multi-prog}: each line has some ranks, or * for the rest, and then their command. */
public final class MultiProg {
    private static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|\\\\.|[^\\s'\"\\\\])++|(\\S)");
    private static final Pattern QUOTING = Pattern.compile("'([^']*)'|\"([^\"]*)\"|\\\\(.)");

    /** A line for every rank has none listed. */
    private record Line(@Nullable IndexSet ranks, List<String> command) {}

    private final List<Line> lines = new ArrayList<>();

    private MultiProg() {}

    public static MultiProg parse(String text) {
        var file = new MultiProg();
        var joined = new StringBuilder();
        var allowance = new Allowance();
        int number = 0;
        for (String line : (text.replace("\uFEFF", "") + "\n\n").lines().toList()) {
            number++;
            if (line.endsWith("\\")) {
                joined.append(line, 0, line.length() - 1);
                continue;
            }
            String whole = joined.append(line).toString().strip();
            joined.setLength(0);
            if (!whole.isEmpty() && !whole.startsWith("#")) {
                file.lines.add(InvalidInputException.at("line " + number, () -> line(whole, allowance)));
            }
        }
        return file;
    }

    private static Line line(String text, Allowance allowance) {
        var words = new ArrayList<String>();
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            if (word.group(1) != null) {
                throw new InvalidInputException("a quote is not closed");
            }
            words.add(QUOTING.matcher(word.group()).replaceAll("$1$2$3"));
        }
        if (words.size() < 2) {
            throw new InvalidInputException("expected ranks and then a program, as in: 0-3 ./worker %t");
        }
        String ranks = words.removeFirst();
        return new Line(ranks.equals("*") ? null : allowance.take(IndexSet.parse(ranks)), words);
    }

    /** One more than the highest rank, unless a line is for every rank. */
    public Optional<Integer> tasks() {
        return lines.stream().anyMatch(line -> line.ranks() == null)
                ? Optional.empty()
                : lines.stream()
                        .map(line -> Objects.requireNonNull(line.ranks()).last() + 1)
                        .max(Integer::compare);
    }

    /** From the first line that names the rank. %t becomes the rank, and %o its place among that line's. */
    public List<String> commandOf(int rank) {
        for (Line line : lines) {
            IndexSet ranks = line.ranks();
            if (ranks == null || ranks.contains(rank)) {
                int offset =
                        ranks == null ? rank : ranks.toBitSet().get(0, rank).cardinality();
                return line.command().stream()
                        .map(word -> word.replace("%t", "" + rank).replace("%o", "" + offset))
                        .toList();
            }
        }
        throw new InvalidInputException("no line names task " + rank + "; add one, or a last line that starts with *");
    }
}
