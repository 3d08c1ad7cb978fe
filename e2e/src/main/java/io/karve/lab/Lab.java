package io.karve.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A lab's life: up, down, and the death and return of each of its processes. */
public final class Lab {
    private final Layout layout;
    private final Settings settings;
    private final ControlPlane plane;
    private final Release release;
    private final LabPostgres postgres;
    private final List<LabOperator> operators;
    private final List<LabNode> nodes;

    private Lab(Layout layout, Settings settings) {
        this.layout = layout;
        this.settings = settings;
        plane = new ControlPlane(layout, settings);
        release = new Release(plane, settings);
        postgres = new LabPostgres(layout, settings);
        operators = IntStream.rangeClosed(1, settings.replicas())
                .mapToObj(replica -> new LabOperator(layout, settings, plane, release, replica))
                .toList();
        nodes = settings.nodeNames().stream()
                .map(name -> new LabNode(layout, settings, name))
                .toList();
    }

    /** For the agents that this JVM starts from now on. */
    public static void sampleAsInProduction() {
        System.setProperty(LabNode.SAMPLE_SECONDS, "");
    }

    public static Lab open(Path dir) throws IOException {
        var layout = new Layout(dir);
        if (!Files.exists(layout.settings())) {
            throw new LabException(
                    layout.dir() + " is not a lab; start one with ./dev up, or name its folder with --dir");
        }
        return new Lab(layout, Settings.read(layout.settings()));
    }

    /** Makes a lab, reopens a stopped one, or starts what is missing of a running one. Its size stays unless given. */
    public static Lab up(Path dir, Map<String, String> size) throws IOException, InterruptedException {
        var layout = new Layout(dir);
        Lab before = Files.exists(layout.settings()) ? open(dir) : new Lab(layout, Settings.DEFAULT);
        Settings wanted = before.settings.resized(size);
        if (before.daemons().anyMatch(Daemon::isRunning)) {
            if (!wanted.equals(before.settings)) {
                throw new LabException(
                        "the lab is up with " + before.shape() + "; run ./dev down before you change its size");
            }
            before.plane.start();
            before.startKarve();
            return before;
        }
        var lab = new Lab(layout, wanted.withFreePorts());
        lab.makeFolders();
        boolean started = false;
        try {
            lab.install(before.settings);
            lab.startKarve();
            started = true;
        } finally {
            if (!started) {
                lab.down();
            }
        }
        return lab;
    }

    private void makeFolders() throws IOException {
        Files.createDirectories(layout.dir());
        try (var present = Files.list(layout.dir())) {
            if (!Files.exists(layout.settings()) && present.findAny().isPresent()) {
                throw new LabException(layout.dir() + " holds other files; name an empty or new folder with --dir");
            }
        }
        Files.setPosixFilePermissions(layout.dir(), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createDirectories(
                layout.secrets(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.createDirectories(layout.dir().resolve("log"));
        settings.write(layout.settings());
    }

    private void install(Settings before) throws IOException, InterruptedException {
        isolation().make();
        var programs = new Programs(layout);
        programs.install();
        programs.writeEnvFile(nodes.getFirst().name());
        plane.start();
        release.install();
        release.remove(before.nodeNames().stream().skip(nodes.size()).toList());
        launchFirstOperator();
        for (LabNode node : nodes) {
            node.prepare(release);
        }
    }

    private void launchFirstOperator() throws IOException, InterruptedException {
        if (settings.isReplicated()) {
            postgres.start();
            LabService.start(layout, settings);
        }
        operators.getFirst().launch();
    }

    /** One replica after another, so that the first leads. */
    private void startKarve() throws IOException, InterruptedException {
        launchFirstOperator();
        for (LabOperator operator : operators) {
            operator.launch();
            operator.awaitReady();
        }
        for (LabNode node : nodes) {
            node.start();
        }
        awaitNodes(nodes);
        if (plane.kubectl("get", "knodes", "--output=jsonpath={.items[*].status.limitsEnforced}")
                .orFail()
                .contains("false")) {
            System.err.println(
                    "dev: limits are not enforced. This user has no cgroup to write to, so cores, memory and GPUs"
                            + " are counted, but a job can use more than its share. Run the lab as root to enforce them.");
        }
    }

    /** Until the gateway has heard from each agent, unless an admin has deleted its Node. */
    private void awaitNodes(List<LabNode> awaited) throws IOException, InterruptedException {
        runningOperator().orElse(operators.getFirst()).awaitAggregated();
        var present = List.of(plane.kubectl("get", "knodes", "--output=jsonpath={..metadata.name}")
                .orFail()
                .split(" "));
        var sinfo = new ProcessBuilder(
                layout.commands().resolve("kubectl-sinfo").toString(), "--noheader", "--Node", "--format=%N %t");
        sinfo.environment().put("KUBECONFIG", layout.kubeconfig().toString());
        var responding = new HashSet<String>();
        for (LabNode node : awaited) {
            if (present.contains(node.name())) {
                node.agent().await(() -> {
                    if (!responding.contains(node.name())) {
                        Ran.of(sinfo, "")
                                .out()
                                .lines()
                                .filter(line -> !line.endsWith("*"))
                                .forEach(line -> responding.add(line.split(" ", 2)[0]));
                    }
                    return responding.contains(node.name());
                });
                node.awaitWarmJvm();
            }
        }
    }

    /** Stops the operator first, so that nothing starts on a node whose keeper is ending its jobs. */
    public void down() throws IOException, InterruptedException {
        Daemon.stop(operators.stream().map(LabOperator::daemon).toList());
        Daemon.stop(nodes.stream().map(LabNode::agent).toList());
        Daemon.stop(nodes.stream()
                .flatMap(node -> Stream.of(node.keeper(), node.warmJvm()))
                .toList());
        for (LabNode node : nodes) {
            node.removeWarmFolder();
        }
        // Everything that it acknowledged is in etcd, and its clean stop takes seconds.
        plane.apiServer().kill();
        Daemon.stop(List.of(plane.etcd(), postgres.daemon(), LabService.daemon(layout)));
    }

    /** Takes the lab down when this JVM ends, however that happens. */
    public void downAtExit(boolean andRemove) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                down();
                if (andRemove) {
                    Ran.of("rm", "-rf", layout.dir().toString()).orFail();
                }
            } catch (IOException | InterruptedException e) {
                System.err.println("dev: the lab in " + layout.dir() + " may still be up: " + e);
            }
        }));
    }

    public void kill(String name) throws IOException, InterruptedException {
        daemon(name).kill();
    }

    void start(String name) throws IOException, InterruptedException {
        Daemon daemon = daemon(name);
        for (LabOperator operator : operators) {
            if (daemon.equals(operator.daemon())) {
                operator.launch();
                operator.awaitReady();
            }
        }
        if (daemon.equals(postgres.daemon())) {
            postgres.start();
        } else if (daemon.equals(LabService.daemon(layout))) {
            LabService.start(layout, settings);
        } else if (daemon.equals(plane.etcd()) || daemon.equals(plane.apiServer())) {
            plane.start();
        }
        for (LabNode node : nodes) {
            if (daemon.equals(node.agent()) || daemon.equals(node.keeper()) || daemon.equals(node.warmJvm())) {
                node.start();
            }
        }
        if (runningOperator().isPresent()
                && plane.apiServer().isRunning()
                && plane.etcd().isRunning()) {
            awaitNodes(nodes.stream()
                    .filter(node -> daemon.equals(node.agent()) || node.agent().isRunning())
                    .toList());
        }
    }

    /** Starts a process again as a kubelet would: without waiting for it, or for those that it needs. */
    public void relaunch(String name) throws IOException, InterruptedException {
        Daemon daemon = daemon(name);
        for (LabOperator operator : operators) {
            if (daemon.equals(operator.daemon())) {
                operator.relaunch();
            }
        }
        for (LabNode node : nodes) {
            if (daemon.equals(node.agent())) {
                node.start();
            }
        }
        if (daemon.equals(postgres.daemon())) {
            postgres.launch();
        } else if (daemon.equals(plane.etcd())) {
            plane.launchEtcd();
        } else if (daemon.equals(plane.apiServer())) {
            plane.launchApiServer();
        }
    }

    /** Empty unless it runs. */
    public Optional<ProcessHandle> processOf(String name) {
        return daemon(name).process();
    }

    public Isolation isolation() {
        return new Isolation(layout, settings);
    }

    private Optional<LabOperator> runningOperator() {
        return operators.stream()
                .filter(operator -> operator.daemon().isRunning())
                .findFirst();
    }

    private Daemon daemon(String name) {
        return daemons()
                .filter(daemon -> daemon.name().equals(name))
                .findAny()
                .orElseThrow(() -> new LabException("the lab has no " + name + "; it has "
                        + daemons().map(Daemon::name).collect(Collectors.joining(", "))));
    }

    private Stream<Daemon> daemons() {
        return Stream.of(
                        Stream.of(plane.etcd(), plane.apiServer()),
                        operators.stream().map(LabOperator::daemon),
                        settings.isReplicated()
                                ? Stream.of(postgres.daemon(), LabService.daemon(layout))
                                : Stream.<Daemon>empty(),
                        nodes.stream().flatMap(node -> Stream.of(node.agent(), node.keeper(), node.warmJvm())))
                .flatMap(Function.identity());
    }

    /** Kills the operator, and returns once the next one says that it is ready. */
    public void restartOperator() throws IOException, InterruptedException {
        operators.getFirst().daemon().kill();
        operators.getFirst().launch();
        operators.getFirst().awaitReady();
    }

    /** By the names that {@code ./dev kill} takes. */
    public long pidOf(String name) throws IOException {
        return Long.parseLong(Files.readString(daemon(name).pidFile()).strip());
    }

    /** How many the API server has been asked for since it started, less Leases and the requests that store nothing. */
    public long apiWrites() throws IOException, InterruptedException {
        return plane.kubectl("get", "--raw=/metrics")
                .orFail()
                .lines()
                .filter(line -> line.matches("apiserver_request_total.*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*"))
                .filter(line -> !line.matches(".*(resource=\"(leases|\\w*reviews)\"|group=\"gateway).*"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    public LabAccess access() throws IOException {
        return new LabAccess(layout, settings);
    }

    public String shape() {
        return settings.shape();
    }

    public Path envFile() {
        return layout.env();
    }
}
