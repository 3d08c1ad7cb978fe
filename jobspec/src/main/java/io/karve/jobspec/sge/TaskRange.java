package io.karve.jobspec.sge;

import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The task ids of an array, as in {@code 1-100:10}. Its end need not be one of them. */
public record TaskRange(int first, int last, int step) {
    private static final Pattern FORM = Pattern.compile("(\\d++)(?:-(\\d++)(?::(\\d++))?)?");

    public static TaskRange parse(String text) {
        Matcher range = FORM.matcher(text.strip());
        if (!range.matches()) {
            throw new InvalidInputException("expected one range of task ids, such as 1-100 or 1-100:10");
        }
        int first = Numbers.parse(range.group(1), 1, ArraySpec.MOST_TASKS);
        return new TaskRange(
                first,
                range.group(2) == null ? first : Numbers.parse(range.group(2), first, ArraySpec.MOST_TASKS),
                range.group(3) == null ? 1 : Numbers.parse(range.group(3), 1, ArraySpec.MOST_TASKS));
    }

    public IndexSet indices() {
        return ArraySpec.parse(toString()).indices();
    }

    @Override
    public String toString() {
        return first + "-" + last + ":" + step;
    }
}
