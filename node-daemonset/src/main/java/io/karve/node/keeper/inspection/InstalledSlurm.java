package io.karve.node.keeper.inspection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.node.keeper.launch.CommandPath;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Slurm's own commands, where the host has them. */
public final class InstalledSlurm {
    private static final String USUAL = CommandPath.SYSTEM + ":/opt/slurm/bin";
    // Sites put Slurm on PATH in a profile, which may hang or print.
    private static final String LOGIN_PATH = "timeout -s KILL 5 sh -c '. /etc/profile >/dev/null 3>&-; echo \"$PATH\"'";

    private InstalledSlurm() {}

    /** The real files of this command on a login shell's PATH or in these folders, less Karve's. */
    public static List<Path> find(String command, Path... also) throws IOException, InterruptedException {
        var folders = new ArrayList<>(List.of(also));
        Stream.of((loginPath() + ":" + USUAL).split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .forEach(folder -> folders.add(Path.of(folder)));
        var found = new TreeSet<Path>();
        for (Path folder : folders) {
            if (Files.isRegularFile(folder.resolve(command))) {
                found.add(folder.resolve(command).toRealPath());
            }
        }
        return found.stream().filter(file -> !file.endsWith("kubectl-karve")).toList();
    }

    private static String loginPath() throws IOException, InterruptedException {
        var builder = new ProcessBuilder("/bin/sh", "-c", LOGIN_PATH)
                .redirectInput(new File("/dev/null"))
                .redirectError(Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().put("PATH", CommandPath.SYSTEM);
        Process shell = builder.start();
        try (var printed = shell.getInputStream()) {
            shell.waitFor();
            return new String(printed.readNBytes(printed.available()), UTF_8).strip();
        }
    }
}
