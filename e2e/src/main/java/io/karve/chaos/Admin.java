package io.karve.chaos;

import io.karve.chaos.check.Evidence;
import io.karve.lab.Patience;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.Random;

/** Watches the queue, clears up after a full disk as the manual says, and gathers the evidence at the end. */
final class Admin {
    private static final Duration TIDYING = Duration.ofSeconds(60);

    private final Site site;
    private final Random random = new Random();

    Admin(Site site) {
        this.site = site;
    }

    /** The length of the queue, unless the node that was asked could not tell. */
    OptionalInt makeRound() throws IOException {
        try (Terminal shell = site.terminal("root", site.randomNode(random))) {
            Ran queue = shell.run("timeout 3 squeue -ahr -o '%i %r'");
            if (!queue.succeeded()) {
                return OptionalInt.empty();
            }
            for (String job : queue.out().lines().toList()) {
                if (job.endsWith(" JobLaunchFailure")) {
                    shell.run("timeout 3 scontrol release " + job.split(" ", -1)[0]);
                }
            }
            for (String line :
                    shell.run("timeout 3 sinfo -RhN -o '%N %E'").out().lines().toList()) {
                String node = line.split(" ", -1)[0];
                if (line.contains("No space left")
                        && site.troubledNode().filter(node::equals).isEmpty()) {
                    shell.run("timeout 3 scontrol update State=RESUME NodeName=" + node);
                }
            }
            return OptionalInt.of((int) queue.out().lines().count());
        }
    }

    /** Karve gets a while to tidy up after the last job. */
    void gatherEvidence() throws IOException, InterruptedException {
        try (Terminal shell = site.terminal("root", "n1")) {
            Patience.within(
                    TIDYING, () -> leftovers(shell).isEmpty() && makeRound().isPresent());
            for (String thing : leftovers(shell).lines().toList()) {
                site.note(Evidence.LEFTOVERS, thing);
            }
            Patience.await(
                    "sacct",
                    () -> shell.run(Evidence.SACCT_COMMAND + " >" + Evidence.SACCT.in(site.home()))
                            .succeeded());
            shell.run("kubectl get kjobs,knodes -A -o yaml >resources.yaml");
            Files.writeString(
                    site.home().resolve("messages"),
                    shell.run(
                                    "sacct -aDnP --array -S now-2days -o JobName,JobID,State,ExitCode,NodeList,Start,End,Message")
                            .out());
        }
    }

    private String leftovers(Terminal shell) throws IOException {
        var script = new StringBuilder("""
                squeue -ah -o 'job %%i (%%j) is %%T on %%N: %%r'
                sinfo -hN -o 'node %%N is %%t: %%E' | grep -v ' is idle:'
                kubectl -n karve-system get configmaps -l karve.io/unstored-records -o name
                find /proc -maxdepth 1 -name '[0-9]*' -user %s -printf 'process %%f ' -exec cat {}/comm ';'
                """.formatted(Site.USER));
        for (String node : site.nodes()) {
            script.append("""
                    find /sys/fs/cgroup -ignore_readdir_race -type d -path '*/%s/*' -prune -print 2>/dev/null
                    find %2$s/attempts %2$s/scripts %3$s -mindepth 1 -maxdepth 1 -name '*[0-9]-[0-9]*'
                    """.formatted(
                            site.layout().cgroup(node),
                            site.layout().state(node),
                            site.layout().scratch(node)));
        }
        return shell.run(script.toString()).out();
    }
}
