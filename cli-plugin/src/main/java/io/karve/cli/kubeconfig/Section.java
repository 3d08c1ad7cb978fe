package io.karve.cli.kubeconfig;

import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/**
 * A mapping in a kubeconfig. It is not bound to Fabric8's model, whose setting up takes a fresh JVM over 0.1 s.
 *
 * @param file from which its relative paths count
 */
record Section(Map<?, ?> fields, Path file) {
    private static final int MOST_CHARACTERS = 64 << 20;

    static Section read(Path file) throws IOException {
        var settings = LoadSettings.builder()
                .setCodePointLimit(MOST_CHARACTERS)
                .setAllowDuplicateKeys(true)
                .build();
        try (var text = Files.newInputStream(file)) {
            Object content = new Load(settings).loadFromInputStream(text);
            if (content != null && !(content instanceof Map)) {
                throw new InvalidInputException(file + " is not a kubeconfig");
            }
            return new Section(content instanceof Map<?, ?> fields ? fields : Map.of(), file.toAbsolutePath());
        } catch (MarkedYamlEngineException e) {
            // Its own message quotes the line, which may hold a token.
            throw new InvalidInputException(file
                    + e.getProblemMark()
                            .map(mark -> " line " + (mark.getLine() + 1))
                            .orElse("") + ": " + e.getProblem());
        }
    }

    /** An empty one counts as absent. */
    Optional<String> text(String name) {
        return Optional.ofNullable(fields.get(name)).map(String::valueOf).filter(text -> !text.isEmpty());
    }

    boolean isOn(String name) {
        return text(name).filter("true"::equalsIgnoreCase).isPresent();
    }

    Optional<Path> path(String name) {
        return text(name).map(file::resolveSibling);
    }

    /** What {@code NAME-data} holds in base64, or else the file that {@code NAME} names. */
    Optional<byte[]> content(String name) throws IOException {
        Optional<String> data = text(name + "-data");
        Optional<Path> named = path(name);
        return data.isPresent() || named.isEmpty()
                ? data.map(Base64.getMimeDecoder()::decode)
                : Optional.of(Files.readAllBytes(named.get()));
    }

    Optional<Section> section(String name) {
        return fields.get(name) instanceof Map<?, ?> inner ? Optional.of(new Section(inner, file)) : Optional.empty();
    }

    List<?> list(String name) {
        return fields.get(name) instanceof List<?> items ? items : List.of();
    }

    List<Section> sections(String name) {
        var sections = new ArrayList<Section>();
        for (Object item : list(name)) {
            if (item instanceof Map<?, ?> inner) {
                sections.add(new Section(inner, file));
            }
        }
        return sections;
    }
}
