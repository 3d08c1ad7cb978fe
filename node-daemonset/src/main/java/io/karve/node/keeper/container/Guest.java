package io.karve.node.keeper.container;

import io.karve.core.job.Owner;
import io.karve.jobspec.request.ContainerWish;
import io.karve.jobspec.value.BindMounts.Bind;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.launch.Errand;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.launch.ShellScript;
import io.karve.node.keeper.launch.UserPaths;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A container's user, as the host knew them in the last seconds.
 *
 * @param groups the ids of all of them, the primary one first
 * @param groupTable their lines for /etc/group
 */
record Guest(Owner user, String home, List<Long> groups, String groupTable, Instant asked) {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration KEPT = Duration.ofSeconds(10);
    private static final Map<Owner, Guest> RECENT = new ConcurrentHashMap<>();

    static Guest of(Place place, Owner user) throws IOException {
        Instant now = Instant.now();
        RECENT.values()
                .removeIf(guest -> Duration.between(guest.asked, now).abs().compareTo(KEPT) > 0);
        Guest guest = RECENT.get(user);
        if (guest == null) {
            guest = lookUp(place, user, now);
            RECENT.put(user, guest);
        }
        return guest;
    }

    /** Root asks, since the ids are given to a process, and the user could forge the answer of one of their own. */
    private static Guest lookUp(Place place, Owner user, Instant now) throws IOException {
        String home = new UserPaths(place, user, "~").workingDir();
        var script = ShellScript.asKeeper()
                .line("ids=$(id -G -- %s) || exit; echo $ids; getent group $ids | cut -d: -f1-3", "+" + user.uid());
        List<String> lines = ask(place, script).lines().toList();
        Stream<Long> ids = Stream.of(lines.getFirst().split(" ")).map(Long::valueOf);
        String table = lines.stream()
                .skip(1)
                .map(line -> line + ":" + user.name() + "\n")
                .collect(Collectors.joining());
        return new Guest(
                user, home, Stream.concat(Stream.of(user.gid()), ids).distinct().toList(), table, now);
    }

    /**
     * What they bring along. Of the usual paths, the home and the working folder, that is those which they can reach. The
     * check of the others is only for a clear error: the runtime too is the user when it mounts them.
     */
    List<Bind> mounts(Place place, ContainerWish wish, String workingDir, List<String> usual) throws IOException {
        var paths = new UserPaths(place, user, workingDir, home);
        var script =
                ShellScript.as(user).line("offer() { [ \"$1\" = / ] || [ ! -e \"$1\" ] || printf '%s\\0' \"$1\"; }");
        usual.forEach(path -> script.line("offer %s", path));
        String home = paths.resolve("~");
        if (wish.mountsHome()) {
            script.line("offer %s", home);
        }
        // A link in the home may lead out of it, and would do so in the container too.
        boolean viaHome = wish.mountsHome() && paths.workingDir().startsWith(home + "/");
        script.line("! cd " + (viaHome ? "-P" : "-L") + " -- %s 2>/dev/null || offer \"$PWD\"", paths.workingDir());
        var wanted = new ArrayList<Bind>();
        for (Bind bind : wish.mounts().all()) {
            String source = paths.resolve(bind.source());
            wanted.add(new Bind(source, bind.target(), bind.readOnly()));
            script.line(
                    "[ -e %s ] || fail %s",
                    source, source + " does not exist, or " + user.name() + " may not reach it");
        }
        Stream<Bind> offered = Stream.of(ask(place, script).split("\0"))
                .filter(path -> path.startsWith("/"))
                .distinct()
                // One that is shown anyway would be writable within a mount that was asked for as read-only.
                .filter(path -> wanted.stream()
                        .noneMatch(bind ->
                                bind.source().equals(bind.target()) && (path + "/").startsWith(bind.target() + "/")))
                .map(path -> new Bind(path, path, false));
        return Stream.concat(offered, wanted.stream()).toList();
    }

    private static String ask(Place place, ShellScript script) throws IOException {
        Errand answer = Errand.run(place, script, PATIENCE, "looking at its user's groups and folders");
        if (!answer.exit().isSuccess()) {
            throw new IOException(
                    answer.error().isEmpty() ? "a process ended early (" + answer.exit() + ")" : answer.error());
        }
        return answer.output().text();
    }

    /** By the name of a file in /etc. */
    Map<String, String> tables() {
        return Map.of(
                "passwd",
                user.name() + ":x:" + user.uid() + ":" + user.gid() + "::" + home + ":/bin/sh\n",
                "group",
                groupTable);
    }

    Environment variables() {
        return Environment.of(Map.of("HOME", home, "USER", user.name(), "LOGNAME", user.name()));
    }
}
