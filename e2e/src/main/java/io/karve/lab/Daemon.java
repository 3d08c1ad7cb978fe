package io.karve.lab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One long-running process of a lab, which outlives the command that started it. */
record Daemon(Layout lab, String name, Path pidFile) {
    private static final Duration GRACE = Duration.ofSeconds(15);

    Daemon(Layout lab, String name) {
        this(lab, name, lab.pid(name));
    }

    /** Starts it unless it runs, with the given variables and little else. Its command line must name the lab's folder. */
    void start(List<String> command, Map<String, String> variables) throws IOException {
        if (isRunning()) {
            return;
        }
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of("setsid"), command.stream()).toList());
        builder.environment()
                .keySet()
                .retainAll(Set.of(
                        "PATH",
                        "HOME",
                        "TZ",
                        "XDG_RUNTIME_DIR",
                        "DBUS_SESSION_BUS_ADDRESS",
                        "KARVE_PROGRAMS",
                        "KARVE_CONTAINERD",
                        "KARVE_OCI_RUNTIME"));
        builder.environment().put("LANG", "C.UTF-8");
        builder.environment().putAll(variables);
        Process process = builder.directory(lab.secrets().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(lab.log(name).toFile()))
                .start();
        Files.writeString(pidFile, Long.toString(process.pid()));
    }

    /** Waits for the condition, and fails at once with the end of the log if the process dies first. */
    void await(Patience.Condition ready) throws IOException, InterruptedException {
        Patience.await(name + "; see " + lab.log(name), () -> {
            // A command line is empty for a moment during each exec.
            if (!Patience.within(Duration.ofSeconds(1), this::isRunning)) {
                List<String> log = Files.readAllLines(lab.log(name), ISO_8859_1);
                throw new LabException(name + " stopped. The end of " + lab.log(name) + ":\n"
                        + String.join("\n", log.subList(Math.max(0, log.size() - 15), log.size())));
            }
            return ready.holds();
        });
    }

    boolean isRunning() {
        return process().isPresent();
    }

    void kill() throws IOException, InterruptedException {
        Optional<ProcessHandle> process = process();
        if (process.isPresent()) {
            process.get().destroyForcibly();
            Patience.await(name + " to die", () -> hasEnded(process.get()));
        }
    }

    /** TERM to all at once, and KILL to those that outlast the grace. */
    static void stop(List<Daemon> daemons) throws IOException, InterruptedException {
        List<ProcessHandle> processes =
                daemons.stream().flatMap(daemon -> daemon.process().stream()).toList();
        processes.forEach(ProcessHandle::destroy);
        if (!Patience.within(GRACE, () -> processes.stream().allMatch(Daemon::hasEnded))) {
            for (Daemon daemon : daemons) {
                daemon.kill();
            }
        }
    }

    /** Pids are reused, so one is ours only while its command line names the lab. */
    Optional<ProcessHandle> process() {
        try {
            long pid = Long.parseLong(Files.readString(pidFile).strip());
            boolean ours = Files.readString(Path.of("/proc/" + pid + "/cmdline"), ISO_8859_1)
                    .contains(lab.dir() + "/");
            return ours ? ProcessHandle.of(pid) : Optional.empty();
        } catch (IOException | NumberFormatException notRunning) {
            return Optional.empty();
        }
    }

    /** A zombie whose other threads are gone has let go of its ports and locks, however slow its parent is to reap it. */
    private static boolean hasEnded(ProcessHandle process) {
        try {
            String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"), ISO_8859_1);
            return status.contains("State:\tZ") && status.contains("Threads:\t1\n");
        } catch (IOException gone) {
            return true;
        }
    }
}
