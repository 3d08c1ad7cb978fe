package io.karve.node.keeper.container;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.BindMounts;
import io.karve.node.keeper.launch.HostTools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A container's config.json. It has mounts of its own and nothing else: network, processes and cgroups are the job's. */
final class RuntimeSpec {
    /** Says its process id, and waits for its input to end. */
    static final String HOLD = "echo $$; read -r _";

    private record Mount(String source, String target, String type, List<String> options) {}

    private final List<Mount> mounts = new ArrayList<>();
    private final Cdi devices;

    RuntimeSpec(Cdi devices) {
        this.devices = devices;
        for (JsonNode mount : devices.all("mounts")) {
            String type = mount.path("type").asText("bind");
            List<String> options =
                    mount.path("options").valueStream().map(JsonNode::asText).toList();
            String source = mount.path("hostPath").asText();
            String target = mount.path("containerPath").asText();
            // A user may not clear flags of the host's mount, as the runtime would in setting others.
            mounts.add(type.equals("bind") ? bound(source, target, false) : new Mount(source, target, type, options));
        }
    }

    /** A later mount hides an earlier one with the same target. */
    void bind(String source, String target) {
        mounts.add(bound(source, target, false));
    }

    void bind(BindMounts.Bind asked) {
        mounts.add(bound(asked.source(), asked.target(), asked.readOnly()));
    }

    void temporary(String target) {
        mounts.add(new Mount("tmpfs", target, "tmpfs", List.of("nosuid", "nodev", "mode=1777")));
    }

    /** Plain ro would leave the mounts beneath it writable. */
    private static Mount bound(String source, String target, boolean readOnly) {
        return new Mount(source, target, "bind", readOnly ? List.of("rbind", "rro") : List.of("rbind"));
    }

    /** The paths that the runtime, or a device's hooks for the loader's cache, may have to make. */
    List<String> newPaths() {
        Stream<String> ofHooks = devices.all("hooks").isEmpty()
                ? Stream.of()
                : Stream.of("/etc/.new", "/etc/ld.so.conf.d/.new", "/var/cache/ldconfig/.new");
        return Stream.concat(mounts.stream().map(Mount::target), ofHooks).toList();
    }

    String toJson(Path root, Owner user) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode().put("ociVersion", "1.0.2");
        spec.putObject("root").put("path", root.toString()).put("readonly", true);
        ObjectNode process = spec.putObject("process").put("cwd", "/").put("noNewPrivileges", true);
        process.putObject("user").put("uid", 0).put("gid", 0);
        process.putObject("capabilities");
        HostTools.words("sh").forEach(process.withArrayProperty("args")::add);
        process.withArrayProperty("args").add("-c").add(HOLD);
        ObjectNode linux = spec.putObject("linux").put("rootfsPropagation", "rslave");
        linux.withArrayProperty("namespaces").addObject().put("type", "user");
        linux.withArrayProperty("namespaces").addObject().put("type", "mount");
        linux.putArray("uidMappings")
                .addObject()
                .put("containerID", 0)
                .put("hostID", user.uid())
                .put("size", 1);
        linux.putArray("gidMappings")
                .addObject()
                .put("containerID", 0)
                .put("hostID", user.gid())
                .put("size", 1);
        mounts.sort(Comparator.comparingInt(mount -> Path.of(mount.target()).getNameCount()));
        for (Mount mount : mounts) {
            ObjectNode entry = spec.withArrayProperty("mounts").addObject();
            entry.put("source", mount.source())
                    .put("destination", mount.target())
                    .put("type", mount.type());
            mount.options().forEach(entry.putArray("options")::add);
        }
        for (JsonNode hook : devices.all("hooks")) {
            ObjectNode entry = hook.deepCopy();
            spec.withObjectProperty("hooks")
                    .withArrayProperty(hook.path("hookName").asText())
                    .add(entry.retain("path", "args", "env", "timeout"));
        }
        return spec.toString();
    }
}
