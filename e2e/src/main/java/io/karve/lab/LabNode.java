package io.karve.lab;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One node of a lab: its stand-in hardware, its agent, and the keeper that the agent starts. */
record LabNode(Layout lab, Settings settings, String name) {
    /** What MPI needs where nodes share one host, its name and its few cores. */
    static final Map<String, String> MPI = new TreeMap<>(Map.of(
            "OMPI_MCA_btl",
            "self,tcp",
            "OMPI_MCA_btl_tcp_if_include",
            "lo",
            "OMPI_MCA_oob_tcp_if_include",
            "lo",
            "OMPI_MCA_hwloc_base_binding_policy",
            "none",
            "OMPI_MCA_mpi_yield_when_idle",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1",
            // Over TCP, MPICH 4.0 now and then hangs in MPI_Finalize.
            "UCX_TLS",
            "sysv,self"));

    /** The chart's default. */
    private static final String WARM_UID = "60817";

    /** The property that overrides a lab's two seconds, which give short jobs a curve. Empty is the agent's default. */
    static final String SAMPLE_SECONDS = "karve.sampleSeconds";

    Daemon agent() {
        return new Daemon(lab, "agent-" + name);
    }

    Daemon keeper() {
        return new Daemon(lab, "keeper-" + name, lab.state(name).resolve("keeper.pid"));
    }

    Daemon warmJvm() {
        return new Daemon(lab, "warm-" + name, warmFolder().resolve("jvm/pid"));
    }

    /** Until launchers have a port to call, or have been told that they will get none. */
    void awaitWarmJvm() throws IOException, InterruptedException {
        File port = warmFolder().resolve("port").toFile();
        agent().await(() -> port.length() > 0 || !port.exists());
    }

    /** A JVM that is still starting then leaves by itself. */
    void removeWarmFolder() throws IOException, InterruptedException {
        Ran.of("rm", "-rf", warmFolder().toString());
    }

    private Path warmFolder() {
        return Path.of(lab.socket(name) + ".warm");
    }

    private static String warmUid() throws IOException {
        String own = Files.getAttribute(Path.of("/proc/self"), "unix:uid").toString();
        return own.equals("0") ? WARM_UID : own;
    }

    private Path token() {
        return lab.secret(name + ".token");
    }

    private Path jobEnvironment() {
        return lab.node(name).resolve("job.env");
    }

    private StandInHost host() {
        return new StandInHost(lab.node(name).resolve("host"), settings.cores(), settings.gpus());
    }

    void prepare(Release release) throws IOException, InterruptedException {
        host().generate();
        Ran.of("install", "-d", "-m", "1777", lab.scratch(name).toString()).orFail();
        var lines = new ArrayList<>(List.of("KARVE_LAB_GPUS=" + host().devices()));
        MPI.forEach((variable, value) -> lines.add(variable + "=" + value));
        Files.write(jobEnvironment(), lines);
        Files.writeString(token(), release.agentToken(name));
    }

    void start() throws IOException, InterruptedException {
        var isolation = new Isolation(lab, settings);
        var command = new ArrayList<>(delegation());
        command.addAll(isolation.entrance(name));
        command.addAll(List.of(
                Programs.java(),
                "@" + lab.programs().resolve("node/agent.options"),
                "-cp",
                new Programs(lab).nodeClassPath(),
                "io.karve.node.agent.Agent"));
        agent().start(
                        command,
                        Map.ofEntries(
                                Map.entry(
                                        "KARVE_OPERATOR",
                                        isolation.hubAddress() + ":"
                                                + settings.servicePorts().agents()),
                                Map.entry("KARVE_OPERATOR_NAME", Release.GATEWAY),
                                Map.entry(
                                        "KARVE_CA_FILE",
                                        lab.secret("karve-ca.crt").toString()),
                                Map.entry("KARVE_TOKEN_FILE", token().toString()),
                                Map.entry(
                                        "KARVE_PEER_ADDRESS",
                                        isolation.addressOf(name) + ":" + settings.peerPort(name)),
                                Map.entry("KARVE_SOCKET", lab.socket(name).toString()),
                                Map.entry("KARVE_STATE_DIR", lab.state(name).toString()),
                                Map.entry("KARVE_HOST_ROOT", host().root().toString()),
                                Map.entry("KARVE_DEVICE_DIR", host().devices().toString()),
                                Map.entry("KARVE_NVML", StandInHost.NVML),
                                Map.entry("KARVE_SAMPLE_SECONDS", System.getProperty(SAMPLE_SECONDS, "2")),
                                Map.entry("KARVE_FOLD_CPUS", "true"),
                                Map.entry("KARVE_WARM_UID", warmUid()),
                                Map.entry("KARVE_SCRATCH_DIR", lab.scratch(name).toString()),
                                Map.entry("KARVE_JOB_ENV", jobEnvironment().toString()),
                                Map.entry("KARVE_COMMANDS_DIR", lab.commands().toString()),
                                Map.entry("KARVE_CGROUP", lab.cgroup(name)),
                                Map.entry("KARVE_ALLOW_UNENFORCED", "true")));
    }

    /** Where systemd owns cgroup v2, a process may manage only the cgroups of a unit that is delegated to it. */
    private static List<String> delegation() throws IOException, InterruptedException {
        if (!Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers"))
                || !Files.exists(Path.of("/run/systemd/system"))) {
            return List.of();
        }
        String manager = System.getProperty("user.name", "").equals("root") ? "--system" : "--user";
        var scope = List.of("systemd-run", manager, "--quiet", "--scope", "--property=Delegate=yes");
        return Ran.of("sh", "-c", String.join(" ", scope) + " true").succeeded() ? scope : List.of();
    }
}
