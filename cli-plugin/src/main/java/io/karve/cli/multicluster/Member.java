package io.karve.cli.multicluster;

import io.karve.cli.command.Gateway;
import java.util.Optional;

/** A cluster, under a name by which -M finds it again. The name is empty where there was no -M. */
public record Member(String name, Gateway gateway) {
    public Optional<String> givenName() {
        return Optional.of(name).filter(given -> !given.isEmpty());
    }
}
