package io.karve.cli.table;

import io.karve.cli.command.Glossary;
import java.util.List;
import java.util.stream.Stream;

/**
 * A command's columns that have no value here.
 *
 * @param unset those of features that Karve lacks, so that nothing has them
 * @param unrecorded those of facts that Karve does not keep
 */
public record Vacancies(List<Vacant> unset, List<Vacant> unrecorded) {
    public static Vacancies of(List<List<Vacant>> unset, List<List<Vacant>> unrecorded) {
        return new Vacancies(flat(unset), flat(unrecorded));
    }

    private static List<Vacant> flat(List<List<Vacant>> lists) {
        return lists.stream().flatMap(List::stream).toList();
    }

    public List<Vacant> all() {
        return flat(List.of(unset, unrecorded));
    }

    /** These columns, and then the vacant ones. */
    public List<Column> after(List<? extends Column> filled) {
        return Stream.<Column>concat(filled.stream(), all().stream()).toList();
    }

    public List<Glossary> glossaries() {
        return Stream.of(
                        Columns.glossary("Fields that show no value, as Karve has no such feature", unset),
                        Columns.glossary("Fields that show no value, as Karve does not record it", unrecorded))
                .filter(glossary -> !glossary.words().isEmpty())
                .toList();
    }
}
