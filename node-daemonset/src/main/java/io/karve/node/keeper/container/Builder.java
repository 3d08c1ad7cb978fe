package io.karve.node.keeper.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.karve.core.job.Owner;
import io.karve.jobspec.request.ContainerWish;
import io.karve.jobspec.value.BindMounts;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.image.Layers;
import io.karve.node.keeper.launch.Container;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Errand;
import io.karve.node.keeper.launch.HostTools;
import io.karve.node.keeper.launch.Running;
import io.karve.node.keeper.launch.ShellScript;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.OwnMounts;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.waiting.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Makes one container. The runtime runs as the user, so the kernel allows it no mount that the user could not reach. It
 * calls that user root, though, so its mounts are then copied into a user namespace where every id is its own.
 */
record Builder(Containers.Site site, Enclosure place, Guest guest) {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A map of ids must fit one page. Further groups keep their rights, and have no name. */
    private static final int MOST_MAPPED_GROUPS = 160;

    Container build(ContainerWish wish, Layers layers, List<BindMounts.Bind> mounts, Cdi devices) throws IOException {
        var spec = new RuntimeSpec(devices);
        List.of("/proc", "/sys", "/dev").forEach(path -> spec.bind(path, path));
        List.of("/tmp", "/var/tmp").forEach(spec::temporary);
        HostTools.mounts().forEach((target, source) -> spec.bind(source, target));
        mounts.forEach(spec::bind);
        var bundle = new Bundle(site.workshop(), guest.user());
        Descriptor ofJob = place.mounts().orElseThrow(() -> new IOException("this node's keeper is not root"));
        String ofDevices = devices.all("env").stream().map(JsonNode::asText).collect(Collectors.joining("\0"));
        try (var furnished = Waits.outcome(Waits.onOwnThread(
                        () -> OwnMounts.copyOf(ofJob, () -> bundle.furnish(layers.folders(), spec, guest.tables()))));
                var runtime = Running.start(place.seeing(furnished), run(bundle), true);
                var made = mountsOf(awaitHold(runtime));
                var heir = Running.start(place, inherit(made), true)) {
            var _ = awaitHold(heir);
            long pid = heir.child().pid();
            mapIds(pid);
            Descriptor users = Descriptor.namespaceOf(pid, "user");
            try {
                return new Container(
                        wish,
                        users,
                        Descriptor.namespaceOf(pid, "mnt"),
                        layers.environment().with(Environment.fromBytes(ofDevices.getBytes(UTF_8))),
                        guest.variables());
            } catch (IOException e) {
                users.close();
                throw e;
            }
        }
    }

    private ShellScript run(Bundle bundle) {
        return ShellScript.as(guest.user())
                .line("runtime=%s", Objects.requireNonNullElse(site.runtime(), ""))
                .line(
                        "runtime=${runtime:-$(command -v runc || command -v crun)} || fail %s",
                        "this node has neither runc nor crun; an admin can name one in the chart's agent.ociRuntime")
                // With a log, runc says only its error, and not its warnings about cgroups that it was never to have.
                .line("case $runtime in *crun) set -- --cgroup-manager=disabled ;; *) set -- --log /dev/null; esac")
                .line(
                        "exec \"$runtime\" \"$@\" --root %s run --no-new-keyring --bundle %s %s 3<&-",
                        bundle.state().toString(), bundle.folder().toString(), "karve-" + UUID.randomUUID());
    }

    /** The id is the user's word, and may pass to another's process at any moment. */
    private Descriptor mountsOf(String said) throws IOException {
        long pid = said.matches("\\d{1,9}") ? Long.parseLong(said) : 0;
        if (place.holds(pid)) {
            Descriptor mounts = Descriptor.namespaceOf(pid, "mnt");
            if (place.holds(pid)) {
                return mounts;
            }
            mounts.close();
        }
        throw new IOException("its first process is not in the job");
    }

    /** nsenter has become the user before it runs anything from those mounts. */
    private ShellScript inherit(Descriptor mounts) {
        Owner user = guest.user();
        return ShellScript.asKeeper()
                .holding(7, mounts)
                .line(
                        "exec setpriv --no-new-privs --regid=%s --groups=%s nsenter --mount=/dev/fd/7 --setuid=%s "
                                + HostTools.command("unshare") + " --user --mount --propagation unchanged "
                                + HostTools.command("sh") + " -c %s 3<&-",
                        Long.toString(user.gid()),
                        guest.groups().stream().map(String::valueOf).collect(Collectors.joining(",")),
                        Long.toString(user.uid()),
                        RuntimeSpec.HOLD);
    }

    private void mapIds(long pid) throws IOException {
        Path process = Path.of("/proc/" + pid);
        Files.writeString(process.resolve("setgroups"), "deny");
        Files.writeString(
                process.resolve("uid_map"), asThemselves(List.of(guest.user().uid())));
        Files.writeString(process.resolve("gid_map"), asThemselves(guest.groups()));
    }

    private static String asThemselves(List<Long> ids) {
        return ids.stream()
                .limit(MOST_MAPPED_GROUPS)
                .map(id -> id + " " + id + " 1\n")
                .collect(Collectors.joining());
    }

    /** Gives what the process says when it is ready. */
    private static String awaitHold(Running process) throws IOException {
        var said = Waits.inBackground(() -> new String(process.output().read(), UTF_8).strip());
        if (!Waits.forAny(Instant.now().plus(PATIENCE), said)) {
            process.child().signalGroup(Processes.KILL);
            throw new IOException("it took more than " + PATIENCE.toSeconds() + " s");
        }
        if (Waits.outcome(said).isEmpty()) {
            String error =
                    Errand.brief(new String(process.error().read(), UTF_8)).replaceAll("\\p{Cntrl}+", " ");
            throw new IOException(error.isEmpty() ? "its runtime ended early" : error);
        }
        return said.join();
    }
}
