package io.karve.jobspec.lsf;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a select[] section. Boolean resources are the nodes' features. */
record Selection(Needs needs, Surroundings around) {
    private static final Pattern COMPARISON =
            Pattern.compile("\\(*+\\s*+(\\w++)\\s*+(==|!=|>=|<=|=|>|<)\\s*+['\"]?([\\w.-]++)['\"]?\\s*+\\)*+");
    private static final Pattern MODEL = Pattern.compile("\\bmodel\\s*+==?\\s*+['\"]?([\\w.-]++)['\"]?");

    void read(String text) {
        String plain = MODEL.matcher(text).replaceAll("$1");
        if (plain.contains("|") && !plain.matches("[^=<>!]*+")) {
            parts(plain).forEach(this::part);
        } else if (plain.contains("|")) {
            features(plain);
        } else {
            Stream.of(plain.replaceAll("[()]", " ").split("&&", -1)).forEach(this::part);
        }
    }

    /** Those that are joined by && outside all parentheses. */
    private static List<String> parts(String text) {
        var parts = new ArrayList<String>();
        int depth = 0;
        int start = 0;
        for (int at = 0; at < text.length(); at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
            if (depth == 0 && text.charAt(at) == '|') {
                return List.of(text);
            }
            if (depth == 0 && at >= start && text.startsWith("&&", at)) {
                parts.add(text.substring(start, at));
                start = at + 2;
            }
        }
        parts.add(text.substring(start));
        return parts;
    }

    private void part(String text) {
        Matcher comparison = COMPARISON.matcher(text.strip());
        if (comparison.matches()) {
            compare(comparison.group(1), comparison.group(2), comparison.group(3));
        } else if (text.matches("[^=<>!]*+")) {
            features(text);
        } else {
            throw InvalidInputException.unsupported(
                    "select[" + text.strip() + "]", "only features can be joined by ||, and none negated");
        }
    }

    /** In LSF && binds more tightly than ||, and in a constraint it does not. */
    private void features(String text) {
        String tight = text.replaceAll("\\s*+&&\\s*+", "&")
                .replaceAll("\\s*+\\|\\|\\s*+", "|")
                .strip();
        boolean mixed = tight.contains("&") && tight.contains("|");
        String grouped =
                mixed ? "(" + tight.replace("(", "((").replace(")", "))").replace("|", ")|(") + ")" : tight;
        if (grouped.isEmpty()) {
            throw new InvalidInputException("select[] has an empty part");
        }
        needs.features.add(Constraint.parse(grouped).toString());
    }

    private void compare(String name, String operator, String value) {
        switch (name + (operator.equals("=") ? "==" : operator)) {
            case "hname!=" -> needs.excluded.add(value);
            case "hname==" -> {
                needs.set(Field.NODE_LIST, value);
                needs.hosts("1");
            }
            case "mem>", "mem>=" ->
                needs.free = Collections.max(List.of(needs.free, around.conf().size(value)));
            case "ngpus>", "ngpus>=" ->
                needs.leastGpus = Numbers.parse(value, 0, Short.MAX_VALUE) + (operator.equals(">") ? 1 : 0);
            default -> {
                if (!(name + value).equals("typeany") || operator.equals("!=")) {
                    throw InvalidInputException.unsupported(
                            "select[" + name + operator + value + "]",
                            "there are features, model==FEATURE, hname==, hname!=, mem>, ngpus> and type==any");
                }
            }
        }
    }
}
