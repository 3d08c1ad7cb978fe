package io.karve.cli.manifest;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** One of Karve's resources. */
public record Manifest(String kind, String name, Map<String, String> labels, Fields spec) {
    /** kubectl reads YAML 1.1, in which a bare no is false and 1_000 a number, so only plain words go unquoted. */
    private static final Pattern WORD =
            Pattern.compile("(?i)(?!(?:y|n|yes|no|on|off|true|false|null)$)(?:[a-z/][\\w./+-]*+|\\d++[kmgtp])");
    /** YAML 1.1 breaks lines at these, so they are safe only as escapes. */
    private static final Pattern ODD_BREAK = Pattern.compile("[\\r\\x85\\u2028\\u2029\\ufeff]");

    private static final Pattern SUBDOMAIN_FAULT = Pattern.compile("[^a-z0-9.]++|(?<![a-z0-9])\\.|\\.(?![a-z0-9])");
    private static final int LONGEST_NAME = 240;
    private static final DumpSettings STYLE = DumpSettings.builder()
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .setSplitLines(false)
            .build();

    private static final class Page extends StringWriter implements StreamDataWriter {}

    public Manifest(String kind, String name, Fields spec) {
        this(kind, name, Map.of(), spec);
    }

    /** The nearest name that Kubernetes allows, with room for a suffix. */
    public static String nameLike(String wanted, String otherwise) {
        String lower =
                wanted.substring(0, Math.min(wanted.length(), LONGEST_NAME)).toLowerCase(Locale.ROOT);
        String name = SUBDOMAIN_FAULT
                .matcher(lower)
                .replaceAll(fault -> fault.group().matches("-+") ? fault.group() : "-")
                .replaceAll("^-++|-++$", "");
        return name.isEmpty() ? otherwise : name;
    }

    public String yaml() {
        var document = new LinkedHashMap<String, Object>();
        var metadata = new Fields().set("name", name);
        if (!labels.isEmpty()) {
            metadata.set("labels", labels);
        }
        document.put("apiVersion", "karve.io/v1");
        document.put("kind", kind);
        document.put("metadata", metadata);
        document.put("spec", spec.isEmpty() ? Map.of() : spec);
        var page = new Page();
        new Dump(STYLE).dumpNode(node(document), page);
        return page.toString().replace("\u2028", "\\L").replace("\u2029", "\\P").replace("\ufeff", "\\uFEFF");
    }

    private static Node node(Object value) {
        return switch (value) {
            case Fields fields -> node(fields.entries);
            case Map<?, ?> map ->
                new MappingNode(
                        Tag.MAP,
                        map.entrySet().stream()
                                .filter(entry -> !(entry.getValue() instanceof Fields inner && inner.isEmpty()))
                                .map(entry -> new NodeTuple(node(entry.getKey()), node(entry.getValue())))
                                .toList(),
                        FlowStyle.BLOCK);
            case Collection<?> items ->
                new SequenceNode(
                        Tag.SEQ,
                        items.stream().map(Manifest::node).toList(),
                        items.stream().allMatch(String.class::isInstance) ? FlowStyle.FLOW : FlowStyle.BLOCK);
            case Boolean truth -> new ScalarNode(Tag.BOOL, truth.toString(), ScalarStyle.PLAIN);
            case Number number -> {
                String digits =
                        new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
                yield new ScalarNode(digits.contains(".") ? Tag.FLOAT : Tag.INT, digits, ScalarStyle.PLAIN);
            }
            default -> new ScalarNode(Tag.STR, value.toString(), styleOf(value.toString()));
        };
    }

    private static ScalarStyle styleOf(String text) {
        if (ODD_BREAK.matcher(text).find()) {
            return ScalarStyle.DOUBLE_QUOTED;
        }
        if (text.contains("\n")) {
            return ScalarStyle.LITERAL;
        }
        if (WORD.matcher(text).matches()) {
            return ScalarStyle.PLAIN;
        }
        return text.contains("\"") ? ScalarStyle.SINGLE_QUOTED : ScalarStyle.DOUBLE_QUOTED;
    }
}
