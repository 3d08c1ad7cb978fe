package io.karve.outline;

import io.karve.protocol.link.Call;
import io.karve.protocol.link.Message;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages and all the types in them, one to a line: a name, a kind, and members as {@code name:type}. A type that is
 * only named, and has no line, travels as one value.
 */
public record Outline(Map<String, Shape> types) {
    /** A member whose type ends in this may be absent. */
    static final String OPTIONAL = "?";

    /** No field can have this name. */
    private static final String REPLY = "(reply)";

    enum Kind {
        MESSAGE,
        RECORD,
        ENUM,
        SEALED
    }

    record Shape(Kind kind, Map<String, String> members) {}

    static void main() throws IOException, ReflectiveOperationException, URISyntaxException {
        System.out.print(ofProtocol().text());
    }

    static Outline ofProtocol() throws IOException, ReflectiveOperationException, URISyntaxException {
        Path source = Path.of(Message.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (var jar = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source)) {
            Path top = jar == null ? source : jar.getPath("/");
            var messages = new ArrayList<Class<?>>();
            try (Stream<Path> files = Files.walk(top)) {
                for (String file : files.map(path -> top.relativize(path).toString())
                        .filter(name -> name.endsWith(".class"))
                        .toList()) {
                    messages.add(Class.forName(
                            file.replace(".class", "").replace('/', '.'), false, Message.class.getClassLoader()));
                }
            }
            messages.removeIf(type -> !isMessage(type));
            return of(messages);
        }
    }

    static Outline of(List<Class<?>> messages) {
        var outline = new Outline(new TreeMap<>());
        messages.forEach(outline::add);
        return outline;
    }

    static Outline parse(String text) {
        var types = new TreeMap<String, Shape>();
        text.lines().map(line -> List.of(line.split(" ", -1))).forEach(words -> {
            var members = new TreeMap<String, String>();
            words.stream().skip(2).map(word -> word.split(":", 2)).forEach(pair -> members.put(pair[0], pair[1]));
            types.put(words.getFirst(), new Shape(Kind.valueOf(words.get(1)), members));
        });
        return new Outline(types);
    }

    String text() {
        var text = new StringBuilder();
        types.forEach((name, shape) -> {
            text.append(name).append(' ').append(shape.kind());
            shape.members()
                    .forEach((member, type) ->
                            text.append(' ').append(member).append(':').append(type));
            text.append('\n');
        });
        return text.toString();
    }

    private static boolean isMessage(Class<?> type) {
        return type.isRecord() && Message.class.isAssignableFrom(type);
    }

    /** Gives the type's name. */
    private String add(Type type) {
        if (type instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
            return !raw.getName().startsWith("java.")
                    ? add(raw)
                    : Stream.of(generic.getActualTypeArguments())
                            .map(this::add)
                            .collect(Collectors.joining(",", raw == Map.class ? "Map<" : "List<", ">"));
        }
        if (!(type instanceof Class<?> plain)) {
            return "Any";
        }
        if (plain.isArray()) {
            return "List<" + add(plain.componentType()) + ">";
        }
        Kind kind = kindOf(plain);
        if (kind == null) {
            return plain.getSimpleName();
        }
        String name = plain.getName().replaceFirst(".*\\.(\\w+\\.)", "$1");
        var members = new TreeMap<String, String>();
        if (types.putIfAbsent(name, new Shape(kind, members)) == null) {
            addMembers(plain, members);
        }
        return name;
    }

    private static @Nullable Kind kindOf(Class<?> type) {
        if (type.isRecord()) {
            return isMessage(type) ? Kind.MESSAGE : Kind.RECORD;
        }
        return type.isEnum() ? Kind.ENUM : type.isInterface() && type.isSealed() ? Kind.SEALED : null;
    }

    private void addMembers(Class<?> type, Map<String, String> members) {
        if (type.isEnum()) {
            Stream.of(type.getEnumConstants()).forEach(constant -> members.put(((Enum<?>) constant).name(), ""));
        } else if (type.isSealed()) {
            for (Class<?> kind : type.getPermittedSubclasses()) {
                if (kind.isSealed()) {
                    addMembers(kind, members);
                } else {
                    members.put(kind.getSimpleName(), add(kind));
                }
            }
        } else {
            for (RecordComponent field : type.getRecordComponents()) {
                boolean optional = field.getType().isPrimitive()
                        || field.getAnnotatedType().isAnnotationPresent(Nullable.class);
                members.put(field.getName(), add(field.getGenericType()) + (optional ? OPTIONAL : ""));
            }
            for (Type family : type.getGenericInterfaces()) {
                if (family instanceof ParameterizedType call
                        && Call.class.isAssignableFrom((Class<?>) call.getRawType())) {
                    members.put(REPLY, add(call.getActualTypeArguments()[0]));
                }
            }
        }
    }
}
