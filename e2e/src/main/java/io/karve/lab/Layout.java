package io.karve.lab;

import java.nio.file.Path;

/** Where a lab keeps what. Every user may enter the folder and reach the nodes' sockets; only its owner, the secrets. */
public record Layout(Path dir) {
    /** Leaves room for the longest socket's name within the kernel's 107 bytes. */
    private static final int LONGEST_DIR = 72;

    public Layout {
        dir = dir.toAbsolutePath().normalize();
        if (!dir.toString().matches("[\\w/.+-]{1," + LONGEST_DIR + "}")) {
            throw new LabException(dir + " cannot hold a lab, which needs a path of at most " + LONGEST_DIR
                    + " letters, digits and /._+- for its sockets; name another with --dir");
        }
    }

    public static Path checkout() {
        return Path.of(System.getProperty("karve.root", ".")).toAbsolutePath().normalize();
    }

    Path settings() {
        return dir.resolve("lab.properties");
    }

    Path env() {
        return dir.resolve("env");
    }

    Path secrets() {
        return dir.resolve("private");
    }

    public Path secret(String name) {
        return secrets().resolve(name);
    }

    Path kubeconfig() {
        return dir.resolve("kubeconfig");
    }

    public Path log(String name) {
        return dir.resolve("log").resolve(name + ".log");
    }

    Path pid(String name) {
        return secret(name + ".pid");
    }

    /** The lab's copy of the build, so that building again does not disturb it. */
    Path programs() {
        return dir.resolve("programs");
    }

    Path commands() {
        return programs().resolve("cli/bin");
    }

    Path node(String name) {
        return dir.resolve("nodes").resolve(name);
    }

    public Path state(String node) {
        return node(node).resolve("state");
    }

    public Path scratch(String node) {
        return node(node).resolve("tmp");
    }

    /** The name of the one that holds the node's jobs. */
    public String cgroup(String node) {
        return "karve-%08x-%s".formatted(dir.toString().hashCode(), node);
    }

    public Path database() {
        return dir.resolve("postgres");
    }

    public Path socket(String node) {
        return node(node).resolve("agent.sock");
    }
}
