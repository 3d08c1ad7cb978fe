package io.karve.operator.store;

import io.karve.crds.KarveResource;
import io.karve.jobspec.value.InvalidInputException;

/** Whatever goes wrong in reading one resource is that resource's problem, and no other's. */
public final class Flaws {
    private Flaws() {}

    public static void requireWholeSpec(KarveResource<?, ?> resource) {
        resource.specFlaw().ifPresent(flaw -> {
            throw new InvalidInputException(flaw);
        });
    }

    /** For its status. */
    public static String problemOf(RuntimeException e) {
        return e instanceof InvalidInputException ? String.valueOf(e.getMessage()) : "it cannot be used: " + e;
    }
}
