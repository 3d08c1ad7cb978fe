package io.karve.differential;

import java.util.List;
import java.util.Optional;

/**
 * A snippet of bash that should do the same on Slurm and on Karve.
 *
 * @param says a phrase that must be in its standard error
 * @param masks where its output has digits that vary from run to run
 * @param slow keeps it out of the quick part
 */
public record Case(
        String name,
        String script,
        Optional<String> says,
        List<String> masks,
        boolean slow,
        Optional<Difference> difference) {
    /** Why Karve does something else on purpose, and what. */
    public record Difference(String reason, String expected) {}
}
