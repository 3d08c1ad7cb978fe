package io.karve.jobspec.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A process environment, kept byte for byte whatever its encoding. */
public final class Environment {
    public static final Environment EMPTY = new Environment(Map.of());

    // One char per byte, so that values that are not UTF-8 survive.
    private final Map<String, String> raw;

    private Environment(Map<String, String> raw) {
        this.raw = raw;
    }

    /** Reads NAME=value entries that each end in a NUL, the form of /proc/self/environ. */
    public static Environment fromBytes(byte[] entries) {
        var raw = new LinkedHashMap<String, String>();
        for (String entry : new String(entries, ISO_8859_1).split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                raw.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return new Environment(raw);
    }

    public static Environment of(Map<String, String> variables) {
        var raw = new LinkedHashMap<String, String>();
        variables.forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || name.contains("\0") || value.contains("\0")) {
                throw new InvalidInputException(
                        "\"" + name
                                + "\" cannot be an environment variable: a name is not empty and has no =, and no part has a NUL");
            }
            raw.put(encode(name), encode(value));
        });
        return new Environment(raw);
    }

    public byte[] toBytes() {
        var entries = new StringBuilder();
        raw.forEach(
                (name, value) -> entries.append(name).append('=').append(value).append('\0'));
        return entries.toString().getBytes(ISO_8859_1);
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(raw.get(encode(name))).map(Environment::decode);
    }

    /** For a variable that counts as unset while it is empty. */
    public Optional<String> nonEmpty(String name) {
        return get(name).filter(value -> !value.isEmpty());
    }

    public List<String> names() {
        return raw.keySet().stream().map(Environment::decode).toList();
    }

    public Environment with(String name, String value) {
        return with(of(Map.of(name, value)));
    }

    /** This environment with the other's variables added, and winning. */
    public Environment with(Environment other) {
        var merged = new LinkedHashMap<>(raw);
        merged.putAll(other.raw);
        return new Environment(merged);
    }

    public Environment without(Predicate<String> names) {
        var kept = new LinkedHashMap<>(raw);
        kept.keySet().removeIf(name -> names.test(decode(name)));
        return new Environment(kept);
    }

    private static String encode(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static String decode(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Environment that && raw.equals(that.raw);
    }

    @Override
    public int hashCode() {
        return raw.hashCode();
    }

    /** Only a count: values may be secrets, and must not reach a log. */
    @Override
    public String toString() {
        return raw.size() + " variables";
    }
}
