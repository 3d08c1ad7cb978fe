package io.karve.node.keeper.inspection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.protocol.keeper.HostCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the settings of a compute node that hinder jobs, or let people run things beside them. */
public record HostSettings(Path root) {
    private static final Pattern UNLIMITED_LOCKING = Pattern.compile("Max locked memory +unlimited");
    private static final Pattern SSH_LIST = Pattern.compile("(?im)^\\s*Allow(Users|Groups)\\s");
    private static final Pattern PAM_LIST = Pattern.compile("(?m)^[^#\\n]*pam_(access|listfile|succeed_if)\\.so");

    public List<HostCall.Finding> findings() {
        var findings = new ArrayList<HostCall.Finding>();
        if (!has("proc/self/limits", UNLIMITED_LOCKING)) {
            findings.add(
                    new HostCall.Finding(
                            "jobs may lock only a little memory (ulimit -l), and InfiniBand needs it unlimited",
                            "let the keeper raise the limit: run the agent's pod privileged, on a host whose root has CAP_SYS_RESOURCE"));
        }
        if (!list("proc/driver/nvidia/gpus").isEmpty()
                && !read("etc/ld.so.cache").contains("libcuda.so.1")) {
            findings.add(new HostCall.Finding(
                    "there are NVIDIA GPUs, but the host has no libcuda.so.1, and jobs do not see a driver container's",
                    "install the NVIDIA driver and its libraries on the host, and run ldconfig"));
        }
        Set<String> running = list("proc").stream()
                .filter(entry -> entry.matches("proc/\\d+"))
                .map(process -> read(process + "/comm").strip())
                .collect(Collectors.toSet());
        if (running.contains("sshd") && !restrictsSsh()) {
            findings.add(
                    new HostCall.Finding(
                            "sshd lets every user in, and what they start there uses the cores and memory that jobs were given",
                            "add karve-pam to /etc/pam.d/sshd, as docs/admin/security.md shows, or name only admins in AllowGroups in /etc/ssh/sshd_config"));
        } else if (running.contains("sshd") && callsHelper("account") && !callsHelper("session")) {
            findings.add(new HostCall.Finding(
                    "karve-pam admits users with a job, but their shells stay outside it",
                    "add its session line to /etc/pam.d/sshd, as docs/admin/security.md shows"));
        }
        if ((running.contains("cron") || running.contains("crond")) && !Files.exists(root.resolve("etc/cron.allow"))) {
            findings.add(new HostCall.Finding(
                    "every user may have a crontab, whose commands use the cores and memory that jobs were given",
                    "write /etc/cron.allow with only root in it"));
        }
        return findings;
    }

    private boolean restrictsSsh() {
        return callsHelper("account")
                || has("etc/pam.d/sshd", PAM_LIST)
                || has("etc/ssh/sshd_config", SSH_LIST)
                || list("etc/ssh/sshd_config.d").stream().anyMatch(file -> has(file, SSH_LIST));
    }

    private boolean callsHelper(String type) {
        return has(
                "etc/pam.d/sshd",
                Pattern.compile("(?m)^[ \\t]*" + type + "\\s[^#\\n]*pam_exec\\.so[^#\\n]*/karve-pam\\b"));
    }

    private boolean has(String file, Pattern line) {
        return line.matcher(read(file)).find();
    }

    private List<String> list(String folder) {
        return Stream.ofNullable(root.resolve(folder).toFile().list())
                .flatMap(Stream::of)
                .map(name -> folder + "/" + name)
                .toList();
    }

    private String read(String file) {
        try {
            return Files.readString(root.resolve(file), ISO_8859_1);
        } catch (IOException missing) {
            return "";
        }
    }
}
