package io.karve.cli.command;

import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The words of one kind that a command knows, such as its fields or its keywords, and those that it refuses. */
public record Glossary(String heading, List<String> words, List<Refusal> refusals) {
    public record Refusal(List<String> words, String reason) {}

    public static Glossary of(String heading, Collection<String> words) {
        return new Glossary(heading, List.copyOf(words), List.of());
    }

    /** The words have spaces between them. */
    public static Glossary of(String heading, String words) {
        return of(heading, List.of(words.split(" ", -1)));
    }

    public Glossary refusing(String refused, String reason) {
        var all = new ArrayList<>(refusals);
        all.add(new Refusal(List.of(refused.split(" ", -1)), reason));
        return new Glossary(heading, words, all);
    }

    /** The word that is this one in any case, or else the first that begins so. Throws for one that is refused. */
    public Optional<String> find(String given) {
        Predicate<String> begun = word -> !given.isEmpty() && word.regionMatches(true, 0, given, 0, given.length());
        return find(given::equalsIgnoreCase).or(() -> find(begun));
    }

    /** Throws if this very word is refused. */
    public void refuse(String given) {
        var _ = find(given::equalsIgnoreCase);
    }

    private Optional<String> find(Predicate<String> meant) {
        Optional<String> known = words.stream().filter(meant).findFirst();
        for (Refusal refusal : known.isEmpty() ? refusals : List.<Refusal>of()) {
            refusal.words().stream().filter(meant).findFirst().ifPresent(word -> {
                throw InvalidInputException.unsupported(word, refusal.reason());
            });
        }
        return known;
    }
}
