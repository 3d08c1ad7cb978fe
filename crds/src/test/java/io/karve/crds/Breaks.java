package io.karve.crds;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * What a definition has changed that a stored resource, a manifest or a client of an earlier one may not survive. A
 * change of any keyword counts unless it is known to be harmless.
 */
final class Breaks {
    private static final Set<String> HARMLESS = Set.of("description", "additionalPrinterColumns");
    private static final Set<String> UPPER_BOUNDS = Set.of("maximum", "maxLength", "maxItems", "maxProperties");
    private static final Set<String> LOWER_BOUNDS = Set.of("minimum", "minLength", "minItems", "minProperties");
    private static final Set<String> MAY_GROW = Set.of("shortNames", "categories", "selectableFields", "anyOf");

    private final List<String> found = new ArrayList<>();

    private Breaks() {}

    static List<String> between(JsonNode released, JsonNode present) {
        var breaks = new Breaks();
        breaks.compare("", released.path("spec"), present.path("spec"));
        return breaks.found;
    }

    private void compare(String path, JsonNode before, JsonNode now) {
        var keywords = new TreeSet<String>();
        before.fieldNames().forEachRemaining(keywords::add);
        now.fieldNames().forEachRemaining(keywords::add);
        keywords.removeAll(HARMLESS);
        for (String keyword : keywords) {
            JsonNode old = before.path(keyword);
            JsonNode changed = now.path(keyword);
            switch (keyword) {
                case "versions" -> compareVersions(old, changed);
                case "properties" -> compareFields(path, old, changed);
                case "names", "schema", "openAPIV3Schema" -> compare(path, old, changed);
                case "items", "additionalProperties" -> compare(path + "[]", old, changed);
                case "required" -> compareRequired(path, before, now);
                case "x-kubernetes-validations" -> compareRules(path, before, now);
                default -> {
                    if (!old.equals(changed) && !isWider(keyword, old, changed)) {
                        found.add("%s: %s was %s and is %s".formatted(path, keyword, shown(old), shown(changed)));
                    }
                }
            }
        }
    }

    private void compareVersions(JsonNode before, JsonNode now) {
        for (JsonNode version : before) {
            String name = version.path("name").asText();
            now.valueStream()
                    .filter(other -> other.path("name").asText().equals(name))
                    .findAny()
                    .ifPresentOrElse(same -> compare(name, version, same), () -> found.add(name + " is gone"));
        }
    }

    private void compareFields(String path, JsonNode before, JsonNode now) {
        before.forEachEntry((name, field) -> {
            if (now.has(name)) {
                compare(path + "." + name, field, now.get(name));
            } else {
                found.add(path + "." + name + " is gone");
            }
        });
    }

    /** The API server gives a stored resource each default as it reads it. */
    private void compareRequired(String path, JsonNode before, JsonNode now) {
        for (JsonNode name : now.path("required")) {
            if (!contains(before.path("required"), name)
                    && !now.path("properties").path(name.asText()).has("default")) {
                found.add(path + "." + name.asText() + " is newly required");
            }
        }
    }

    private void compareRules(String path, JsonNode before, JsonNode now) {
        List<String> old = rulesOf(before);
        List<String> added = now.path("properties")
                .propertyStream()
                .filter(field -> !before.path("properties").has(field.getKey()))
                .filter(field -> !field.getValue().has("default"))
                .map(Map.Entry::getKey)
                .toList();
        for (String rule : rulesOf(now)) {
            boolean needsNewField = added.stream().anyMatch(field -> rule.startsWith("!has(self." + field + ") || "));
            String ofOldFields = withoutFrozen(rule, before.path("properties"));
            if (!needsNewField
                    && old.stream()
                            .map(one -> withoutFrozen(one, before.path("properties")))
                            .noneMatch(one -> one.equals(ofOldFields) || ofOldFields.startsWith("(" + one + ") || "))) {
                found.add(path + ": the rule " + rule + " is new");
            }
        }
    }

    /** The rule that freezes a Job's spec lists every field, and so changes with each new one. */
    private static String withoutFrozen(String rule, JsonNode known) {
        return Pattern.compile("dyn\\(\\w+\\.\\?(\\w+)\\)(, )?")
                .matcher(rule)
                .replaceAll(term -> known.has(term.group(1)) ? "<$1>" : "");
    }

    private static List<String> rulesOf(JsonNode schema) {
        return schema.path("x-kubernetes-validations")
                .valueStream()
                .map(rule -> rule.path("rule").asText())
                .toList();
    }

    private static boolean isWider(String keyword, JsonNode before, JsonNode now) {
        boolean bound = UPPER_BOUNDS.contains(keyword) || LOWER_BOUNDS.contains(keyword);
        if (now.isMissingNode()) {
            return bound || keyword.equals("enum") || keyword.equals("pattern");
        }
        if (before.isMissingNode()) {
            return MAY_GROW.contains(keyword) && !keyword.equals("anyOf");
        }
        if (bound) {
            int order = now.decimalValue().compareTo(before.decimalValue());
            return UPPER_BOUNDS.contains(keyword) ? order >= 0 : order <= 0;
        }
        return keyword.equals("pattern")
                ? now.asText().startsWith(before.asText() + "|")
                : (keyword.equals("enum") || MAY_GROW.contains(keyword))
                        && before.valueStream().allMatch(value -> contains(now, value));
    }

    private static boolean contains(JsonNode list, JsonNode value) {
        return list.valueStream().anyMatch(value::equals);
    }

    private static String shown(JsonNode value) {
        return value.isMissingNode() ? "absent" : value.toString();
    }
}
