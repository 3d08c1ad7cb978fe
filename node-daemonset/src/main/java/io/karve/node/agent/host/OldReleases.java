package io.karve.node.agent.host;

import io.karve.node.keeper.linux.Trees;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Removes the folders of releases that nothing uses any more. */
public record OldReleases(HostAccess host, Release release) {
    private static final System.Logger LOG = System.getLogger(OldReleases.class.getName());
    // A command that someone started before the upgrade can keep its release for long after the keeper has gone.
    private static final Duration RECHECK = Duration.ofSeconds(2);
    private static final Duration LONGEST_RECHECK = Duration.ofMinutes(1);

    /** Returns when only this release is left, or on an interrupt. */
    public void removeWhenUnused() {
        Path own = release.programs();
        try {
            Duration pause = RECHECK;
            while (own != null && !host.call(() -> removeUnused(own))) {
                Thread.sleep(pause);
                pause = Collections.min(List.of(pause.plus(RECHECK), LONGEST_RECHECK));
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "leaving earlier releases' folders behind: " + e);
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "leaving earlier releases to the next agent");
        }
    }

    private boolean removeUnused(Path own) throws IOException {
        Path removing = own.resolveSibling(".removing");
        if (Files.exists(removing)) {
            Trees.remove(removing);
        }
        List<Path> others = Folders.list(Objects.requireNonNull(own.getParent())).stream()
                .filter(folder -> !folder.equals(own) && isRelease(folder))
                .toList();
        List<Path> used = others.isEmpty() ? List.of() : used();
        boolean all = true;
        for (Path folder : others) {
            if (used.stream().anyMatch(path -> path.startsWith(folder))) {
                all = false;
            } else {
                // Renamed first, so that a half-removed folder is never taken for a whole release.
                Trees.remove(Files.move(folder, removing));
                LOG.log(Level.INFO, "removed " + folder + ", which nothing uses");
            }
        }
        return all;
    }

    /** A name with a dot is a copy that is still being made. */
    private static boolean isRelease(Path folder) {
        return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && !String.valueOf(folder.getFileName()).contains(".")
                && Files.isDirectory(folder.resolve("runtime"))
                && Files.isDirectory(folder.resolve("node"));
    }

    private List<Path> used() throws IOException {
        return Stream.concat(
                        release.earlierFolders().stream().map(folder -> folder.resolve(Release.PROGRAMS_LINK)),
                        Folders.list(Path.of("/proc")).stream().map(process -> process.resolve("exe")))
                .flatMap(link -> Folders.target(link).stream())
                .toList();
    }
}
