package io.karve.node.agent;

import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.agent.discovery.Discovery;
import io.karve.node.agent.discovery.GpuSurvey;
import io.karve.node.agent.discovery.HardwareWatch;
import io.karve.node.agent.environment.SiteVariables;
import io.karve.node.agent.host.CommandLinks;
import io.karve.node.agent.host.HostAccess;
import io.karve.node.agent.host.HostJava;
import io.karve.node.agent.host.Release;
import io.karve.node.agent.host.WarmStarter;
import io.karve.node.agent.network.Endpoint;
import io.karve.node.agent.nvml.NvmlProbe;
import io.karve.node.agent.nvml.ProbeProcess;
import io.karve.node.agent.uplink.Uplink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The agent's variables, each read once. */
record AgentSettings(Map<String, String> variables) {
    private static final List<String> FOR_KEEPER = List.of(
            "KARVE_CGROUP",
            "KARVE_SCRATCH_DIR",
            "KARVE_CONTAINERD",
            "KARVE_OCI_RUNTIME",
            "KARVE_ALLOW_UNENFORCED",
            "KARVE_HOST_ROOT");

    private static final Duration GPU_PERIOD = Duration.ofSeconds(5);

    Uplink.Settings operator() {
        return new Uplink.Settings(
                endpoint("KARVE_OPERATOR", "the operator's host:port"),
                required("KARVE_OPERATOR_NAME", "the name in the operator's certificate"),
                Path.of(required("KARVE_TOKEN_FILE", "the file with this pod's token")),
                flag("KARVE_ALLOW_UNENFORCED"));
    }

    Path caFile() {
        return Path.of(required("KARVE_CA_FILE", "the file with the operator's CA"));
    }

    Endpoint peerAddress() {
        return endpoint("KARVE_PEER_ADDRESS", "the host:port at which other agents reach this one");
    }

    Path socket() {
        return path("KARVE_SOCKET", "/run/karve/agent.sock");
    }

    Path stateDir() {
        return path("KARVE_STATE_DIR", "/var/lib/karve");
    }

    Discovery discovery() {
        return new Discovery(hostRoot());
    }

    Path hostRoot() {
        return path("KARVE_HOST_ROOT", "/");
    }

    /** A made-up host has no driver, so NVML is asked there only if a library is named. */
    HardwareWatch hardwareWatch() throws IOException {
        var java = new HostJava(host(), release());
        ProbeProcess probe = optional("KARVE_NVML")
                .or(() -> Optional.of(NvmlProbe.LIBRARY).filter(_ -> hostRoot().getNameCount() == 0))
                .map(library -> new ProbeProcess(() -> java.start(NvmlProbe.class, library), ProbeProcess.PATIENCE))
                .orElse(null);
        Path hostFiles = Path.of(host() == HostAccess.FROM_POD ? "/proc/1/root" : "/");
        var survey = new GpuSurvey(hostRoot(), path("KARVE_DEVICE_DIR", "/dev"), hostFiles, probe);
        return new HardwareWatch(
                discovery(),
                survey,
                stateDir(),
                new HardwareWatch.Timing(GPU_PERIOD, ProbeProcess.PATIENCE.plus(GPU_PERIOD)));
    }

    Duration samplePeriod() {
        String seconds = optional("KARVE_SAMPLE_SECONDS").orElse("15");
        if (!seconds.matches("[1-9]\\d?") || Integer.parseInt(seconds) > 60) {
            throw new InvalidInputException(
                    "KARVE_SAMPLE_SECONDS is \"" + seconds + "\"; set it to a number from 1 to 60");
        }
        return Duration.ofSeconds(Integer.parseInt(seconds));
    }

    boolean foldCpus() {
        return flag("KARVE_FOLD_CPUS");
    }

    Environment siteVariables() throws IOException {
        Optional<String> file = optional("KARVE_JOB_ENV");
        Environment site = file.isEmpty() ? Environment.EMPTY : SiteVariables.read(Path.of(file.get()));
        if (site.get("TMPDIR").isPresent()) {
            throw new InvalidInputException(
                    "each job gets a TMPDIR of its own; say where with the chart's agent.scratchDir, not in agent.jobEnv");
        }
        return site;
    }

    HostAccess host() {
        return flag("KARVE_ON_HOST") ? HostAccess.FROM_POD : HostAccess.DIRECT;
    }

    Release release() throws IOException {
        // A JVM in the C locale cannot name files outside ASCII.
        var passed = new HashMap<>(Map.of("LC_ALL", "C.UTF-8"));
        FOR_KEEPER.forEach(name -> optional(name).ifPresent(value -> passed.put(name, value)));
        commands().ifPresent(folder -> passed.put("KARVE_COMMANDS_DIR", folder.toString()));
        passed.put("KARVE_SOCKET", socket().toString());
        passed.computeIfPresent("KARVE_SCRATCH_DIR", (name, folder) -> {
            if (!folder.startsWith("/")) {
                throw new InvalidInputException(name + " is \"" + folder + "\"; give a whole path, such as /tmp");
            }
            return folder;
        });
        return new Release(stateDir(), programs().orElse(null), passed);
    }

    Optional<CommandLinks> commandLinks() throws IOException {
        String linkDir = optional("KARVE_LINK_DIR").orElse(host() == HostAccess.FROM_POD ? "/usr/local/bin" : "none");
        return commands()
                .filter(_ -> !linkDir.equals("none"))
                .map(folder -> new CommandLinks(host(), folder, stateDir(), Path.of(linkDir)));
    }

    Optional<WarmStarter> warmJvm() throws IOException {
        Optional<String> uid = optional("KARVE_WARM_UID");
        if (uid.isEmpty()) {
            return Optional.empty();
        }
        if (!uid.get().matches("[1-9]\\d{0,8}")) {
            throw new InvalidInputException(
                    "KARVE_WARM_UID is \"" + uid.get() + "\"; set it to a uid other than 0 that no account has");
        }
        Path commands = commands()
                .orElseThrow(() -> new InvalidInputException("KARVE_WARM_UID needs KARVE_COMMANDS_DIR to be set"));
        return Optional.of(new WarmStarter(
                host(),
                commands,
                socket(),
                Long.parseLong(uid.get()),
                stateDir().resolve("warm.log")));
    }

    /** With no link in it, since one that follows upgrades would lead a running keeper to another release's files. */
    private Optional<Path> programs() throws IOException {
        Optional<String> named = optional("KARVE_PROGRAMS");
        if (named.isEmpty() && host() == HostAccess.DIRECT) {
            return Optional.empty();
        }
        return Optional.of(
                Path.of(named.orElse(System.getProperty("java.home") + "/..")).toRealPath());
    }

    private Optional<Path> commands() throws IOException {
        Optional<Path> ofRelease = programs().map(folder -> folder.resolve("cli/bin"));
        return optional("KARVE_COMMANDS_DIR").map(Path::of).or(() -> ofRelease);
    }

    private Optional<String> optional(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
    }

    private String required(String name, String meaning) {
        return optional(name).orElseThrow(() -> new InvalidInputException(name + " is not set; set it to " + meaning));
    }

    private Path path(String name, String fallback) {
        return Path.of(optional(name).orElse(fallback)).toAbsolutePath();
    }

    private Endpoint endpoint(String name, String meaning) {
        String text = required(name, meaning);
        try {
            return Endpoint.parse(text);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(name + ": " + e.getMessage());
        }
    }

    private boolean flag(String name) {
        String text = optional(name).orElse("false");
        return switch (text) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new InvalidInputException(name + " is \"" + text + "\"; set it to true or false");
        };
    }
}
