package io.karve.differential;

/** How one case came out. */
public sealed interface Verdict {
    record Identical() implements Verdict {}

    record Deliberate() implements Verdict {}

    record Failed(String report) implements Verdict {}
}
