package io.karve.lab;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.IntStream;

/** A lab's size, and the first of its block of ports. */
record Settings(int nodes, int cores, int gpus, int firstPort) {
    static final Settings DEFAULT = new Settings(4, 8, 0, 0);
    private static final int FIXED_PORTS = 4;

    static Settings read(Path file) throws IOException {
        var stored = new Properties();
        try (var in = Files.newInputStream(file)) {
            stored.load(in);
        }
        return new Settings(
                number(stored, "nodes"), number(stored, "cores"), number(stored, "gpus"), number(stored, "firstPort"));
    }

    private static int number(Properties stored, String name) {
        return Integer.parseInt(stored.getProperty(name, "0"));
    }

    void write(Path file) throws IOException {
        Files.writeString(file, "nodes=%d%ncores=%d%ngpus=%d%nfirstPort=%d%n".formatted(nodes, cores, gpus, firstPort));
    }

    Settings resized(Map<String, String> options) {
        return new Settings(
                option(options, "nodes", nodes, 1, 64),
                option(options, "cores", cores, 1, 1024),
                option(options, "gpus", gpus, 0, 16),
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
        while (first == 0
                || !IntStream.range(first, first + FIXED_PORTS + nodes).allMatch(Settings::isFree)) {
            first = 10_000 + 100 * random.nextInt(100);
        }
        return new Settings(nodes, cores, gpus, first);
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

    int gatewayPort() {
        return firstPort + 1;
    }

    int agentsPort() {
        return firstPort + 2;
    }

    int healthPort() {
        return firstPort + 3;
    }

    int peerPort(String node) {
        return firstPort + FIXED_PORTS + nodeNames().indexOf(node);
    }

    String shape() {
        return nodes + (nodes == 1 ? " node of " : " nodes of ") + cores + " cores"
                + (gpus == 0 ? "" : " and " + gpus + " stand-in GPUs");
    }
}
