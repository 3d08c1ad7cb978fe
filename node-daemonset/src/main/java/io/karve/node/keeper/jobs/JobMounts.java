package io.karve.node.keeper.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Attempt;
import io.karve.node.keeper.inspection.InstalledSlurm;
import io.karve.node.keeper.inspection.NodeNames;
import io.karve.node.keeper.launch.CommandPath;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.FullDisk;
import io.karve.node.keeper.linux.Shell;
import io.karve.node.keeper.linux.Spawner;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a job sees in place of the host's: its own /dev/shm, its nodes in /etc/hosts, and Karve's srun for Slurm's. */
public final class JobMounts {
    private static final Path HOSTS = Path.of("/etc/hosts");
    // A name that takes longer gets its agent's address, which is no worse.
    private static final Duration NAME_PATIENCE = Duration.ofMillis(500);

    private final Path folder;
    private final NodeNames names = new NodeNames();
    private final Map<Path, Path> sruns = new HashMap<>();

    /** Keeps its files in the folder. */
    public JobMounts(Path folder, CommandPath commands) throws IOException, InterruptedException {
        this.folder = folder;
        // A login shell or a module would put Slurm's first on PATH, and it would take the job's id for one of its own.
        List<Path> slurms = commands.folder() == null ? List.of() : InstalledSlurm.find("srun");
        if (!slurms.isEmpty()) {
            Path standIn = write(
                    "srun",
                    ("#!/bin/bash -p\nexec " + Shell.quoted(commands.folder() + "/srun") + " \"$@\"\n").getBytes(UTF_8),
                    "rwxr-xr-x");
            slurms.forEach(srun -> sruns.put(srun, standIn));
        }
    }

    Descriptor open(Launch launch) throws IOException {
        var replaced = new HashMap<>(sruns);
        Map<String, InetAddress> unresolved = names.unresolved(launch.agents(), NAME_PATIENCE);
        if (unresolved.isEmpty()) {
            return Spawner.jobMounts(replaced);
        }
        var lines = new StringBuilder(Files.readString(HOSTS, ISO_8859_1)).append('\n');
        unresolved.forEach((node, address) ->
                lines.append(address.getHostAddress()).append(' ').append(node).append('\n'));
        replaced.put(HOSTS, write(hostsOf(launch.attempt()), lines.toString().getBytes(ISO_8859_1), "rw-r--r--"));
        return Spawner.jobMounts(replaced);
    }

    /** Not before the attempt's end, since a file that has been deleted cannot be mounted in a container. */
    void discard(Attempt attempt) throws IOException {
        Files.deleteIfExists(folder.resolve(hostsOf(attempt)));
    }

    private static String hostsOf(Attempt attempt) {
        return "hosts-" + attempt;
    }

    private Path write(String name, byte[] content, String permissions) throws IOException {
        Path file = folder.resolve(name);
        if (!FullDisk.holds(file, content)) {
            Files.deleteIfExists(file);
            Spawner.writeProgram(file, content);
        }
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    }
}
