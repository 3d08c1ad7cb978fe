package io.karve.jobspec.value;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The host's files and folders that a container is to see, as {@code SRC[:DST[:ro]],...}. */
public record BindMounts(List<Bind> all) {
    public static final BindMounts NONE = new BindMounts(List.of());

    /** Where a container has what Karve's launch needs of the host. */
    public static final String RESERVED = "/.karve";

    private static final int MOST = 64;

    /** A source that is not absolute is under the working folder, or under {@code ~}. */
    public record Bind(String source, String target, boolean readOnly) {
        @Override
        public String toString() {
            return source + ":" + target + (readOnly ? ":ro" : "");
        }
    }

    public static BindMounts parse(String text) {
        String[] items = text.split(",", -1);
        if (items.length > MOST) {
            throw new InvalidInputException("a container may have at most " + MOST + " mounts");
        }
        return new BindMounts(Stream.of(items).map(BindMounts::bind).toList());
    }

    private static Bind bind(String item) {
        String[] parts = Stream.of(item.split(":", -1)).map(String::strip).toArray(String[]::new);
        if (parts.length > 3 || parts[0].isEmpty()) {
            throw new InvalidInputException("expected SRC:DST or SRC:DST:ro, with commas between mounts");
        }
        List<String> flags = parts.length < 3 ? List.of() : List.of(parts[2].split("\\+", -1));
        for (String flag : flags) {
            if (!flag.equals("ro") && !flag.equals("rw")) {
                throw new InvalidInputException("the mount flag \"" + flag + "\" is not supported; only ro and rw are");
            }
        }
        return new Bind(parts[0], target(parts[Math.min(1, parts.length - 1)]), flags.contains("ro"));
    }

    private static String target(String path) {
        List<String> names = Stream.of(path.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        if (!path.startsWith("/") || names.isEmpty() || names.contains("..")) {
            throw new InvalidInputException(
                    "the target \"" + path + "\" must be a whole path below /, without .., as in /data:/mnt/data");
        }
        if (List.of("/proc", RESERVED).contains("/" + names.getFirst())) {
            throw new InvalidInputException(
                    "nothing can be mounted in /" + names.getFirst() + "; choose another target");
        }
        if (!names.getLast().equals(names.getLast().stripTrailing())) {
            throw new InvalidInputException("the target \"" + path + "\" ends with a blank; remove it");
        }
        return "/" + String.join("/", names);
    }

    @Override
    public String toString() {
        return all.stream().map(Bind::toString).collect(Collectors.joining(","));
    }
}
