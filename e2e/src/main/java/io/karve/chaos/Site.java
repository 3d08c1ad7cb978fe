package io.karve.chaos;

import static java.nio.file.StandardOpenOption.APPEND;

import io.karve.chaos.check.Evidence;
import io.karve.lab.Lab;
import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The campaign's lab, and its one user, in whose home the evidence gathers. */
final class Site {
    static final String USER = "kchaos";
    private static final int NODES = 6;

    private final Path home;
    private final Layout layout;
    private final Lab lab;
    private final Set<String> troubled = ConcurrentHashMap.newKeySet();

    Site(Path dir) throws IOException, InterruptedException {
        home = dir.resolve("home");
        layout = new Layout(dir.resolve("lab"));
        for (Evidence evidence : Evidence.values()) {
            Files.setOwner(Files.createFile(evidence.in(home)), Files.getOwner(home));
        }
        Lab.sampleAsInProduction();
        // No more cores than there are CPUs, so that the kernel's CPU set tells a job which cores it was given.
        int cores = Math.min(4, Runtime.getRuntime().availableProcessors());
        lab = Lab.up(
                layout.dir(),
                Map.of("nodes", "" + NODES, "cores", "" + cores, "gpus", "2", "replicas", "2", "isolated", ""));
        lab.downAtExit(false);
        try (Terminal admin = terminal("root", "n1")) {
            admin.run("kubectl patch cluster karve --type=merge -p '"
                            + "{\"spec\":{\"tenants\":[{\"namespace\":\"default\",\"user\":\"" + USER + "\"}]}}'")
                    .orFail();
        }
    }

    Lab lab() {
        return lab;
    }

    Layout layout() {
        return layout;
    }

    Path home() {
        return home;
    }

    List<String> nodes() {
        return IntStream.rangeClosed(1, NODES).mapToObj(i -> "n" + i).toList();
    }

    String randomNode(Random random) {
        return nodes().get(random.nextInt(NODES));
    }

    /** Any replica while the API server does not say. */
    String leader() throws IOException {
        try (Terminal admin = terminal("root", "n1")) {
            String holder = admin.run("kubectl --request-timeout=3s -n karve-system get lease karve-leader"
                            + " -o jsonpath={.spec.holderIdentity}")
                    .out();
            return holder.equals("operator-2") ? holder : "operator";
        }
    }

    /** The node is cut off, or its disk full. */
    void trouble(String node) {
        troubled.add(node);
    }

    void relieve(String node) {
        troubled.remove(node);
    }

    Optional<String> troubledNode() {
        return troubled.stream().findAny();
    }

    /** A shell on the node. Its kubectl runs where the API server is. */
    Terminal terminal(String user, String node) throws IOException {
        var command = new ArrayList<>(lab.isolation().entrance(node));
        command.addAll(List.of("setpriv", "--reuid=" + user, "--regid=" + user, "--clear-groups"));
        command.addAll(List.of("env", "-i", "PATH=/usr/bin:/bin", "HOME=" + home, "bash"));
        var terminal = new Terminal(new ProcessBuilder(command).directory(home.toFile()));
        terminal.run(". %s; export KARVE_SOCKET=%s; kubectl() { nsenter --net=/proc/1/ns/net kubectl \"$@\"; }"
                        .formatted(lab.envFile(), layout.socket(node)))
                .orFail();
        return terminal;
    }

    /** When a job last started or ended. */
    Instant lastMark() throws IOException {
        return Files.getLastModifiedTime(Evidence.MARKS.in(home)).toInstant();
    }

    synchronized void note(Evidence evidence, String line) throws IOException {
        Files.writeString(evidence.in(home), line + "\n", APPEND);
    }
}
