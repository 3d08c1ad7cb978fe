package io.karve.node.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.node.keeper.linux.FullDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Keeps the PAM helper and the list of admins in the state folder, where they outlast the agent. */
public record PamHelper(Path stateDir) {
    public void install() throws IOException {
        try (InputStream script = Objects.requireNonNull(PamHelper.class.getResourceAsStream("karve-pam"))) {
            replace("karve-pam", script.readAllBytes(), "rwxr-xr-x");
        }
    }

    /** By name or uid. */
    public void listAdmins(List<String> admins) {
        try {
            String lines = admins.stream().map(admin -> admin + "\n").collect(Collectors.joining());
            replace("admins", lines.getBytes(UTF_8), "rw-r--r--");
        } catch (IOException e) {
            System.getLogger(PamHelper.class.getName()).log(System.Logger.Level.WARNING, "listing the admins: " + e);
        }
    }

    /** A login at this moment finds the old file or the new. */
    private void replace(String name, byte[] content, String permissions) throws IOException {
        if (FullDisk.holds(stateDir.resolve(name), content)) {
            return;
        }
        Path fresh = Files.write(stateDir.resolve("." + name), content);
        Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString(permissions));
        Files.move(fresh, stateDir.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
}
