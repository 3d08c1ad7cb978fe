package io.karve.node.keeper.launch;

import io.karve.core.job.Owner;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Spawner;
import io.karve.node.keeper.linux.ThisProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The programs that a launch passes through in one process: a shell that enters the cgroups, a program that drops to
 * the user with all their groups, and then the user's stage. If one fails, no later one runs.
 */
final class Chain {

    private Chain() {}

    static Child start(ShellScript script, List<Descriptor> streams, String entrance, @Nullable Descriptor mounts)
            throws IOException {
        // Lowering the score needs a capability that the keeper may lack, and then the inherited one has to do.
        String first = "cd / && " + entrance + " && { echo 0 2>/dev/null >/proc/self/oom_score_adj; exec "
                + script.user().map(user -> drop(user, mounts != null)).orElse("") + "/bin/sh /dev/fd/3; }";
        try (var stage = Descriptor.inMemory(script.toBytes())) {
            var descriptors = new ArrayList<@Nullable Descriptor>(streams);
            descriptors.add(stage);
            script.inherited().forEach((number, inherited) -> {
                descriptors.addAll(Collections.nCopies(number - descriptors.size(), null));
                descriptors.add(inherited);
            });
            return Spawner.spawn(
                    List.of("/bin/sh", "-c", first), List.of("PATH=" + CommandPath.SYSTEM), descriptors, mounts);
        }
    }

    /**
     * setpriv asks NSS several times, which doubles its cost. chroot need not ask, but needs the right that entering a mount
     * namespace does.
     */
    private static String drop(Owner user, boolean mayChroot) {
        Users.checkCanBecome(user);
        if (!ThisProcess.IS_ROOT) {
            return "";
        }
        Optional<String> groups = mayChroot ? RecentGroups.of(user.uid()) : Optional.empty();
        return groups.isPresent()
                ? "chroot --userspec=+" + user.uid() + ":+" + user.gid() + " --groups=" + groups.get()
                        + " --skip-chdir / "
                : "setpriv --reuid=" + user.uid() + " --regid=" + user.gid() + " --init-groups ";
    }
}
