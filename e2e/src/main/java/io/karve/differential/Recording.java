package io.karve.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What Slurm did in one file's cases. An entry holds only while its case, and the setup, are as they were. */
final class Recording {
    private static final String ENTRY = "\n=== ";
    private static final String HEAD = "Slurm's results, written by ./dev accept slurm --record.";

    private final CaseFile file;
    private final Map<String, String> results = new HashMap<>();

    /** The file must have all its cases, or saving drops the others' entries. */
    Recording(CaseFile file) throws IOException {
        this.file = file;
        if (Files.exists(path())) {
            Stream.of(Files.readString(path()).replaceFirst("\n\\z", "").split(ENTRY, -1))
                    .skip(1)
                    .map(entry -> entry.split("\n", 2))
                    .forEach(entry -> results.put(entry[0], entry.length == 1 ? "" : entry[1]));
        }
    }

    private Path path() {
        return CaseFile.FOLDER.resolve("recorded").resolve(file.name() + ".txt");
    }

    private String title(Case spec) {
        return "%s (%08x)"
                .formatted(
                        spec.name(),
                        (file.setup()
                                        + spec.script()
                                        + spec.masks()
                                        + spec.says().orElse(""))
                                .hashCode());
    }

    Optional<Result> of(Case spec) {
        return Optional.ofNullable(results.get(title(spec))).map(text -> new Result(text, ""));
    }

    void save(Map<Case, Result> fresh) throws IOException {
        fresh.forEach((spec, result) -> results.put(title(spec), result.text()));
        var text = new StringBuilder(HEAD);
        for (Case spec : file.cases()) {
            of(spec).ifPresent(result -> text.append(ENTRY)
                    .append(title(spec))
                    .append(result.text().isEmpty() ? "" : "\n")
                    .append(result.text()));
        }
        Files.writeString(path(), text.append('\n'));
    }
}
