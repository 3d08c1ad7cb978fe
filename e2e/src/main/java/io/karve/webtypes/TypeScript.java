package io.karve.webtypes;

import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Vocabulary;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints the JSON form of each call, of its reply, and of all that they hold. */
public final class TypeScript {
    /** By simple name, those that the protocol's ValueTypes and Jackson write as one value. */
    private static final Map<String, String> VALUES =
            new HashMap<>(Map.of("Column", "(number | null)[]", "boolean", "boolean", "Boolean", "boolean"));

    static {
        Stream.of("int long double float Integer Long Double Float Instant Duration JobId Memory Price TimeLimit"
                        .split(" "))
                .forEach(name -> VALUES.put(name, "number"));
        Stream.of("String", "Bytes", "IndexSet", "Environment").forEach(name -> VALUES.put(name, "string"));
    }

    private final Map<Class<?>, String> definitions = new LinkedHashMap<>();

    private TypeScript() {}

    static void main() {
        System.out.print(new TypeScript().all());
    }

    private String all() {
        var text = new StringBuilder("export interface Calls {\n");
        for (Class<?> call : new Vocabulary(GatewayCall.class).types()) {
            Type reply = ((ParameterizedType) call.getGenericInterfaces()[0]).getActualTypeArguments()[0];
            text.append("  %s: { call: %s; reply: %s };\n".formatted(call.getSimpleName(), of(call), of(reply)));
        }
        text.append("}\n");
        of(CallException.Problem.class);
        definitions.forEach(
                (type, definition) -> text.append("export type %s = %s;\n".formatted(mark(type), definition)));
        String named = text.toString();
        for (Class<?> type : definitions.keySet()) {
            named = named.replace(mark(type), name(type));
        }
        return named;
    }

    /** Names are chosen last, when it is known which of them clash. */
    private static String mark(Class<?> type) {
        return "«" + type.getName() + "»";
    }

    private String name(Class<?> type) {
        String simple = type.getSimpleName();
        Class<?> outer = type.getEnclosingClass();
        boolean clashes = definitions.keySet().stream()
                .anyMatch(other -> other != type && other.getSimpleName().equals(simple));
        return clashes && outer != null && outer != CallException.class ? outer.getSimpleName() + simple : simple;
    }

    private String of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == Map.class) {
                return "Partial<Record<" + of(arguments[0]) + ", " + of(arguments[1]) + ">>";
            }
            return of(arguments[0]) + "[]";
        }
        var plain = (Class<?>) type;
        String value = VALUES.get(plain.getSimpleName());
        if (value != null) {
            return value;
        }
        if (plain.isArray()) {
            return plain == byte[].class ? "string" : of(plain.componentType()) + "[]";
        }
        if (definitions.putIfAbsent(plain, "") == null) {
            definitions.put(plain, definition(plain));
        }
        return mark(plain);
    }

    private String definition(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(constant -> '"' + ((Enum<?>) constant).name() + '"')
                    .collect(Collectors.joining(" | "));
        }
        if (type.isSealed()) {
            return Stream.of(type.getPermittedSubclasses())
                    .map(kind -> kind.isSealed() ? of(kind) : "{ " + kind.getSimpleName() + ": " + of(kind) + " }")
                    .collect(Collectors.joining(" | "));
        }
        if (!type.isRecord()) {
            return "unknown";
        }
        RecordComponent[] fields = type.getRecordComponents();
        return fields.length == 0
                ? "Record<string, never>"
                : Stream.of(fields).map(this::field).collect(Collectors.joining("; ", "{ ", " }"));
    }

    private String field(RecordComponent field) {
        boolean optional = field.getAnnotatedType().isAnnotationPresent(Nullable.class);
        return field.getName() + (optional ? "?: " : ": ") + of(field.getGenericType());
    }
}
