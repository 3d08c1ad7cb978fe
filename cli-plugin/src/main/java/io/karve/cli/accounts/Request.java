package io.karve.cli.accounts;

import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.gateway.SiteField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What follows sacctmgr's verb and entity: names and conditions, settings, and words such as WithAssoc.
 *
 * @param conditions the values that each field may have
 */
record Request(
        Map<SiteField, List<String>> conditions,
        List<SiteEdit.Setting> settings,
        Set<String> switches,
        List<String> format) {

    private static final Set<SiteField> CONDITIONS =
            Set.of(SiteField.NAME, SiteField.ACCOUNT, SiteField.USER, SiteField.CLUSTER);

    /** Before any "where" or "set", what is no condition is a setting if the verb is add. */
    static Request parse(List<String> words, boolean adding) {
        var request = new Request(new HashMap<>(), new ArrayList<>(), new HashSet<>(), new ArrayList<>());
        boolean setting = false;
        for (String word : words) {
            String lower = word.toLowerCase(Locale.ROOT);
            if (lower.equals("set") || lower.equals("where")) {
                setting = lower.equals("set");
            } else if (lower.matches("(?s)f(o(r(m(at?)?)?)?)?=.*")) {
                request.format.add(word.substring(word.indexOf('=') + 1));
            } else if (isSwitch(lower)) {
                request.switches.add(
                        Keywords.switches().find(word).orElseThrow().toLowerCase(Locale.ROOT));
            } else {
                SiteEdit.Setting pair =
                        SiteEdit.Setting.parse(word.contains("=") || setting ? spelledOut(word) : "Name=" + word);
                if (setting || (adding && !CONDITIONS.contains(pair.field()))) {
                    request.settings.add(pair);
                } else {
                    request.require(pair);
                }
            }
        }
        return request;
    }

    /** Any other word may be a name, so a switch is cut short only after its With. */
    private static boolean isSwitch(String word) {
        return word.matches("with\\w+|wo(p?limits|pinfo)|tree|onlydefaults")
                && Keywords.switches().find(word).isPresent();
    }

    private static String spelledOut(String word) {
        String key = word.replaceFirst("(?s)[+-]?=.*", "");
        return Keywords.keys()
                        .find(key.replaceFirst("(?i)^(cluster|partition|descr\\w*|org\\w*)s$", "$1"))
                        .orElse(key)
                + word.substring(key.length());
    }

    private void require(SiteEdit.Setting pair) {
        if (!pair.sign().isEmpty()) {
            throw new InvalidInputException(
                    "a condition has a plain =; put set before " + pair.field() + pair.sign() + "=");
        }
        conditions
                .computeIfAbsent(pair.field(), _ -> new ArrayList<>())
                .addAll(InvalidInputException.at(pair.field().toString(), () -> Lists.split(pair.value())));
    }

    List<String> values(SiteField... fields) {
        return Stream.of(fields)
                .flatMap(field -> conditions.getOrDefault(field, List.of()).stream())
                .toList();
    }

    boolean has(String word) {
        return switches.stream().anyMatch(given -> given.startsWith(word));
    }
}
