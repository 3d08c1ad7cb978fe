package io.karve.lab;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.IntStream;

/** A lab's size, whether it has an {@link Isolation}, and the first of its block of ports. */
record Settings(int nodes, int cores, int gpus, int replicas, boolean isolated, int firstPort) {
    static final Settings DEFAULT = new Settings(4, 8, 0, 1, false, 0);
    private static final int FIXED_PORTS = 4;

    /** An operator's. */
    record Ports(int gateway, int agents, int health) {
        static final int COUNT = 3;

        Ports(int first) {
            this(first, first + 1, first + 2);
        }
    }

    static Settings read(Path file) throws IOException {
        var stored = new Properties();
        try (var in = Files.newInputStream(file)) {
            stored.load(in);
        }
        return new Settings(
                number(stored, "nodes"),
                number(stored, "cores"),
                number(stored, "gpus"),
                Math.max(1, number(stored, "replicas")),
                Boolean.parseBoolean(stored.getProperty("isolated")),
                number(stored, "firstPort"));
    }

    private static int number(Properties stored, String name) {
        return Integer.parseInt(stored.getProperty(name, "0"));
    }

    void write(Path file) throws IOException {
        Files.writeString(
                file,
                "nodes=%d%ncores=%d%ngpus=%d%nreplicas=%d%nisolated=%b%nfirstPort=%d%n"
                        .formatted(nodes, cores, gpus, replicas, isolated, firstPort));
    }

    Settings resized(Map<String, String> options) {
        return new Settings(
                option(options, "nodes", nodes, 1, 64),
                option(options, "cores", cores, 1, 1024),
                option(options, "gpus", gpus, 0, 16),
                option(options, "replicas", replicas, 1, 3),
                isolated || options.containsKey("isolated"),
                firstPort);
    }

    private static int option(Map<String, String> options, String name, int otherwise, int least, int most) {
        String text = options.getOrDefault(name, Integer.toString(otherwise));
        int value = text.matches("\\d{1,6}") ? Integer.parseInt(text) : -1;
        if (value < least || value > most) {
            throw new LabException("--" + name + " takes a number from " + least + " to " + most + ", not " + text);
        }
        return value;
    }

    /** Keeps its ports if they are still free. They lie below the range that the kernel hands to outgoing connections. */
    Settings withFreePorts() {
        int first = firstPort;
        var random = new Random();
        while (first == 0 || !IntStream.range(first, first + portCount()).allMatch(Settings::isFree)) {
            first = random.nextInt(10_000, 19_900);
        }
        return new Settings(nodes, cores, gpus, replicas, isolated, first);
    }

    private int portCount() {
        return FIXED_PORTS + nodes + (isReplicated() ? 1 + replicas * Ports.COUNT : 0);
    }

    static boolean answers(int port) {
        try (var probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException closed) {
            return false;
        }
    }

    private static boolean isFree(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    List<String> nodeNames() {
        return IntStream.rangeClosed(1, nodes).mapToObj(i -> "n" + i).toList();
    }

    int apiServerPort() {
        return firstPort;
    }

    /** With PostgreSQL, and a stand-in for the Service. */
    boolean isReplicated() {
        return replicas > 1;
    }

    /** Those that the API server and the agents dial. */
    Ports servicePorts() {
        return new Ports(firstPort + 1);
    }

    Ports portsOf(int replica) {
        return isReplicated() ? new Ports(databasePort() + 1 + (replica - 1) * Ports.COUNT) : servicePorts();
    }

    int databasePort() {
        return firstPort + FIXED_PORTS + nodes;
    }

    int peerPort(String node) {
        return firstPort + FIXED_PORTS + nodeNames().indexOf(node);
    }

    String shape() {
        return nodes + (nodes == 1 ? " node of " : " nodes of ") + cores + " cores"
                + (gpus == 0 ? "" : " and " + gpus + " stand-in GPUs")
                + (isReplicated() ? ", under " + replicas + " operators" : "");
    }
}
