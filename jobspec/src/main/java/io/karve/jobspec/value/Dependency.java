package io.karve.jobspec.value;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a job waits for: all of the terms, or with {@code any} one of them. */
public record Dependency(List<Term> terms, boolean any) {
    public static final Dependency NONE = new Dependency(List.of(), false);
    public static final int MOST_TERMS = 10_000;
    private static final Pattern TARGET =
            Pattern.compile("([a-z0-9][a-z0-9.-]{0,252})(?:_(\\d{1,9}|\\*))?(?:\\+(\\d{1,7}))?");

    public enum Kind {
        /** The other has started, or ended without a start. */
        AFTER,
        AFTEROK,
        AFTERNOTOK,
        AFTERANY,
        /** Each task of an array waits for the success of the other array's task with the same index. */
        AFTERCORR,
        /** No other job of this user and name runs, or waits ahead. */
        SINGLETON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One condition.
     *
     * @param job an id, or the name of a Job in the same namespace; empty for a singleton
     * @param task one index of that job's array
     * @param minutes how long after the other's start
     */
    public record Term(Kind kind, String job, OptionalInt task, int minutes) {
        public Optional<JobId> id() {
            return !job.isEmpty() && job.chars().allMatch(Character::isDigit)
                    ? Optional.of(JobId.parse(job))
                    : Optional.empty();
        }

        public boolean isByName() {
            return !job.isEmpty() && id().isEmpty();
        }

        /** The job, with its task if one is named. */
        public String target() {
            return task.isPresent() ? job + "_" + task.getAsInt() : job;
        }

        @Override
        public String toString() {
            return kind == Kind.SINGLETON
                    ? kind.toString()
                    : kind + ":" + target() + (minutes == 0 ? "" : "+" + minutes);
        }
    }

    /** Reads afterok:1:2,after:3+10 and afterany:prepare?singleton. A bare id stands for afterany, and 0 for none. */
    public static Dependency parse(String text) {
        String list = text.strip();
        if (list.isEmpty() || list.equals("0")) {
            return NONE;
        }
        boolean any = list.contains("?");
        if (any && list.contains(",")) {
            throw new InvalidInputException("join all with , or all with ?; the two cannot be mixed");
        }
        var terms = new LinkedHashSet<Term>();
        for (String part : list.split("[,?]", -1)) {
            addTerms(part.strip(), terms);
        }
        if (terms.size() > MOST_TERMS) {
            throw new InvalidInputException("a job can wait for at most " + MOST_TERMS + " others; make them an array");
        }
        return new Dependency(List.copyOf(terms), any && terms.size() > 1);
    }

    private static void addTerms(String part, Set<Term> terms) {
        if (part.equalsIgnoreCase("singleton")) {
            terms.add(new Term(Kind.SINGLETON, "", OptionalInt.empty(), 0));
            return;
        }
        List<String> words = List.of((part.matches("\\d+(_\\d+)?") ? "afterany:" + part : part).split(":", -1));
        Kind kind = Stream.of(Kind.values())
                .filter(known -> known != Kind.SINGLETON && known.name().equalsIgnoreCase(words.getFirst()))
                .findFirst()
                .filter(_ -> words.size() > 1)
                .orElseThrow(
                        () -> new InvalidInputException(
                                "expected singleton, or after, afterok, afternotok, afterany or aftercorr with jobs, as in afterok:12:13"));
        words.stream().skip(1).forEach(word -> terms.add(term(kind, word.strip())));
    }

    private static Term term(Kind kind, String word) {
        Matcher parts = TARGET.matcher(word);
        if (!parts.matches()) {
            throw new InvalidInputException(
                    word.isEmpty()
                            ? "a job id is missing after " + kind + "; was a variable empty?"
                            : "expected a job's id, ID_TASK or a Job's name after " + kind);
        }
        if (parts.group(3) != null && kind != Kind.AFTER) {
            throw new InvalidInputException("only after takes +MINUTES");
        }
        String job = parts.group(1);
        String task = parts.group(2);
        return new Term(
                kind,
                job.matches("\\d+") ? JobId.parse(job).toString() : job,
                task == null || task.equals("*") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(task)),
                parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
    }

    public boolean isNone() {
        return terms.isEmpty();
    }

    public String separator() {
        return any ? "?" : ",";
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(Collectors.joining(separator()));
    }
}
