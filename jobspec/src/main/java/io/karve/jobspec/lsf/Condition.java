package io.karve.jobspec.lsf;

import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the expression of {@code bsub -w}, such as {@code done(12) && ended("prepare*")}. */
final class Condition {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*+\"|'[^']*+'|&&|\\|\\||[^\\s()&|,!\"']++|\\S");
    private static final Pattern JOB = Pattern.compile("([^\\[]++)(?:\\[([^\\]]++)])?");
    private static final int DEEPEST = 20;

    private final Deque<String> rest;
    private final Surroundings around;
    private final Set<String> operators = new HashSet<>();
    private final List<String> terms = new ArrayList<>();

    private Condition(String text, Surroundings around) {
        rest = new ArrayDeque<>(
                TOKEN.matcher(text).results().map(token -> token.group()).toList());
        this.around = around;
    }

    static Dependency parse(String text, Surroundings around) {
        var condition = new Condition(text, around);
        condition.expression(0);
        if (!condition.rest.isEmpty()) {
            throw malformed();
        }
        if (condition.operators.size() > 1) {
            throw new InvalidInputException("&& and || cannot be mixed, and a name that fits several jobs counts as &&;"
                    + " let a job in between wait for one part");
        }
        return Dependency.parse(String.join(condition.operators.contains("||") ? "?" : ",", condition.terms));
    }

    private void expression(int depth) {
        operand(depth);
        while ("&&".equals(rest.peekFirst()) || "||".equals(rest.peekFirst())) {
            operators.add(rest.removeFirst());
            operand(depth);
        }
    }

    private void operand(int depth) {
        if (depth > DEEPEST) {
            throw new InvalidInputException("parentheses nest at most " + DEEPEST + " deep");
        }
        if (take("!")) {
            throw new InvalidInputException("! is not supported; exit(JOB) waits for a failure");
        }
        if (take("(")) {
            expression(depth + 1);
            close();
            return;
        }
        String first = word();
        if (!take("(")) {
            add("afterok", first);
            return;
        }
        String kind = kind(first);
        add(kind, word());
        if (take(",") && !(first.matches("num(done|ended|start)") && take("*"))) {
            throw new InvalidInputException(
                    "exit codes and counts are not supported in " + first + "(); name the job alone");
        }
        close();
    }

    private static String kind(String condition) {
        return switch (condition) {
            case "done", "post_done", "numdone" -> "afterok";
            case "ended", "numended" -> "afterany";
            case "exit" -> "afternotok";
            case "started", "numstart" -> "after";
            default ->
                throw new InvalidInputException(
                        condition + "() is not supported; there are done, ended, exit and started");
        };
    }

    private void add(String kind, String word) {
        boolean quoted = word.startsWith("\"") || word.startsWith("'");
        Matcher job = JOB.matcher(quoted ? word.substring(1, word.length() - 1) : word);
        if (!job.matches()) {
            throw malformed();
        }
        boolean isId = !quoted && job.group(1).matches("\\d+");
        List<String> jobs = isId ? List.of(job.group(1)) : around.jobsNamed(job.group(1));
        if (jobs.isEmpty()) {
            throw new InvalidInputException("you have no job named " + job.group(1));
        }
        String indices = job.group(2);
        int before = terms.size();
        for (String id : jobs) {
            if (indices == null) {
                terms.add(kind + ":" + id);
            } else if (!indices.equals("*")) {
                ArraySpec.parse(indices).indices().stream().forEach(index -> addTask(kind + ":" + id + "_" + index));
            } else if (kind.equals("afterok")) {
                terms.add("aftercorr:" + id);
            } else {
                throw new InvalidInputException("only done() takes [*]");
            }
        }
        if (terms.size() > before + 1) {
            operators.add("&&");
        }
    }

    private void addTask(String term) {
        if (terms.size() >= Dependency.MOST_TERMS) {
            throw new InvalidInputException(
                    "a job can wait for at most " + Dependency.MOST_TERMS + " others; name the whole array");
        }
        terms.add(term);
    }

    private String word() {
        String token = rest.pollFirst();
        if (token == null || token.matches("[()&|,!\"']|&&|\\|\\|")) {
            throw malformed();
        }
        return token;
    }

    private boolean take(String token) {
        boolean found = token.equals(rest.peekFirst());
        if (found) {
            rest.removeFirst();
        }
        return found;
    }

    private void close() {
        if (!take(")")) {
            throw malformed();
        }
    }

    private static InvalidInputException malformed() {
        return new InvalidInputException(
                "expected conditions such as done(12) && ended(\"prepare\"); was a variable empty?");
    }
}
