package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Gives the resources of one kind names that Kubernetes allows, each once. */
final class Names {
    static final Function<String, String> POLICY =
            Values.like("[a-z0-9_][a-z0-9_.+-]{0,252}", "the name of an account or QOS is letters, digits and _ . + -");

    private final String kind;
    private final Set<String> used;
    private final Map<String, Integer> suffixes = new HashMap<>();

    /** Those of Slurm's names that are allowed stay as they are. */
    Names(String kind, Collection<String> all) {
        this.kind = kind;
        used = new HashSet<>(all);
    }

    String of(String slurmName) {
        String stem = Manifest.nameLike(slurmName, kind.toLowerCase(Locale.ROOT));
        String name = stem;
        while (!name.equals(slurmName) && !used.add(name)) {
            name = stem + "-" + suffixes.merge(stem, 2, (last, _) -> last + 1);
        }
        return name;
    }

    Manifest manifest(String slurmName, Fields spec) {
        String name = of(slurmName);
        return new Manifest(kind, name, name.equals(slurmName) ? spec : spec.setFirst("slurmName", slurmName));
    }
}
