package io.karve.node.keeper.launch;

import io.karve.jobspec.value.BindMounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The few programs of the host's that a launch runs inside a container, so that an image needs no shell of its own. */
public final class HostTools {
    private static final String LOADER = BindMounts.RESERVED + "/ld.so";
    private static final String LIBRARIES = BindMounts.RESERVED + "/lib";

    private HostTools() {}

    /** The words that run one there, with the host's C library. None needs quoting. */
    public static List<String> words(String tool) {
        return List.of(LOADER, "--library-path", LIBRARIES, BindMounts.RESERVED + "/" + tool);
    }

    public static String command(String tool) {
        return String.join(" ", words(tool));
    }

    /** Each one's place on the host, by its place in a container. */
    public static Map<String, String> mounts() throws IOException {
        String maps = Files.readString(Path.of("/proc/self/maps"));
        var all = new LinkedHashMap<String, String>();
        all.put(LOADER, loaded(maps, "/ld-linux").toString());
        all.put(LIBRARIES, String.valueOf(loaded(maps, "/libc.so").getParent()));
        all.put(BindMounts.RESERVED + "/sh", "/bin/sh");
        List.of("env", "nice", "unshare")
                .forEach(tool -> all.put(BindMounts.RESERVED + "/" + tool, "/usr/bin/" + tool));
        return all;
    }

    private static Path loaded(String maps, String name) throws IOException {
        return maps.lines()
                .filter(line -> line.contains(name))
                .map(line -> Path.of(line.substring(line.indexOf('/')).replace(" (deleted)", "")))
                .findFirst()
                .orElseThrow(() -> new IOException("the keeper has loaded no " + name));
    }
}
