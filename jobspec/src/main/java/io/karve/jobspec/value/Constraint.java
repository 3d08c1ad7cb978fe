package io.karve.jobspec.value;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The features that a node must have, as in {@code ib&(zen3|zen4)}. As in Slurm, operators apply from left to right. */
public final class Constraint {
    /** Every node meets it. */
    public static final Constraint NONE = new Constraint("", features -> true);

    private static final int MAX_LENGTH = 1024;
    private static final Pattern TOKEN = Pattern.compile("[\\w.:=/+-]+|\\S");

    private final String text;
    private final Predicate<Collection<String>> test;

    private Constraint(String text, Predicate<Collection<String>> test) {
        this.text = text;
        this.test = test;
    }

    public static Constraint parse(String text) {
        if (text.isBlank()) {
            return NONE;
        }
        if (text.length() > MAX_LENGTH) {
            throw new InvalidInputException("a constraint has at most " + MAX_LENGTH + " characters");
        }
        List<String> tokens =
                TOKEN.matcher(text).results().map(token -> token.group()).toList();
        var rest = new ArrayDeque<>(tokens);
        var test = expression(rest);
        if (!rest.isEmpty()) {
            throw malformed();
        }
        return new Constraint(String.join("", tokens), test);
    }

    private static Predicate<Collection<String>> expression(Deque<String> tokens) {
        var test = operand(tokens);
        while (!tokens.isEmpty() && !tokens.getFirst().equals(")")) {
            test = switch (tokens.removeFirst()) {
                case "&", "," -> test.and(operand(tokens));
                case "|" -> test.or(operand(tokens));
                default -> throw malformed();
            };
        }
        return test;
    }

    private static Predicate<Collection<String>> operand(Deque<String> tokens) {
        String token = tokens.pollFirst();
        if ("(".equals(token)) {
            var inner = expression(tokens);
            if (tokens.pollFirst() == null) {
                throw malformed();
            }
            return inner;
        }
        if (token == null || !Character.isLetterOrDigit(token.charAt(0))) {
            throw malformed();
        }
        return features -> features.contains(token);
    }

    private static InvalidInputException malformed() {
        return new InvalidInputException(
                "expected features joined by & and |, such as ib&(zen3|zen4); counts and square brackets are not supported");
    }

    public boolean matches(Collection<String> features) {
        return test.test(features);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constraint that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
