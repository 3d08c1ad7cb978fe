package io.karve.node.keeper.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Attempt;
import io.karve.node.keeper.linux.ThisProcess;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The best way that this host and user have to confine jobs. */
public final class Cgroups {
    private final @Nullable Bases bases;
    private final @Nullable String unenforced;
    private final Path stateDir;
    private final ProcessIds processIds;

    private Cgroups(@Nullable Bases bases, @Nullable String unenforced, Path stateDir) {
        this.bases = bases;
        this.unenforced = unenforced;
        this.stateDir = stateDir;
        processIds = new ProcessIds(folders());
    }

    /** Makes a cgroup of this name beneath the process's, or takes over the one that the state folder names. */
    public static Cgroups open(Path stateDir, String name, long process) {
        Path saved = stateDir.resolve("cgroups.json");
        try {
            Bases bases = Bases.find(saved, name, process);
            String unenforced = null;
            if (bases.version() == 1) {
                V1Group.of(bases.folders()).prepare();
            } else if (!new V2Group(bases.folders().getFirst()).prepare(process)) {
                unenforced = "jobs are not kept to their CPUs: the keeper's cgroup does not have the cpuset controller";
            }
            bases.save(saved);
            return new Cgroups(bases, unenforced, stateDir);
        } catch (IOException e) {
            String why = e.getMessage() + (e instanceof AccessDeniedException ? ": Permission denied" : "");
            return new Cgroups(null, "the keeper has no cgroup that it may write: " + why, stateDir);
        }
    }

    /** Why some or all limits are not enforced, if they are not. */
    public @Nullable String unenforced() {
        return unenforced;
    }

    /** Whether the keeper can do what only root can: deny devices, and make mount namespaces. */
    public boolean isPrivileged() {
        return bases != null && ThisProcess.IS_ROOT;
    }

    /** How many a job may take of the host's, if it has this part of the node's cores. */
    public int processIds(double ofNode) {
        return processIds.share(ofNode);
    }

    /** Names an attempt's group, which need not exist yet. Keepers that share a host never name the same one. */
    public Group of(Attempt attempt) {
        if (bases == null) {
            return MarkedGroup.of(UUID.nameUUIDFromBytes((stateDir + "/" + attempt).getBytes(UTF_8))
                    .getLeastSignificantBits());
        }
        String name = "job-" + attempt + "."
                + HexFormat.of().toHexDigits(stateDir.toString().hashCode());
        List<Folder> folders =
                bases.folders().stream().map(base -> base.child(name)).toList();
        return bases.version() == 1 ? V1Group.of(folders) : new V2Group(folders.getFirst());
    }

    private List<Folder> folders() {
        return bases == null ? List.of() : bases.folders();
    }

    /** Removes the cgroups that held the jobs. */
    public void remove() {
        for (Folder base : folders()) {
            try {
                Files.deleteIfExists(base.path());
            } catch (IOException e) {
                System.getLogger(Cgroups.class.getName()).log(Level.WARNING, "leaving a cgroup behind: " + e);
            }
        }
    }
}
