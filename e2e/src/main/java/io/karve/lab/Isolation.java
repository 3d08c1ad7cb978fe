package io.karve.lab;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What lets a lab's parts fail apart: a network namespace for each node, joined by a bridge, and a small tmpfs under each
 * node's state and the database. It needs root, in mount and network namespaces of the caller's own, and ends with those.
 */
public final class Isolation {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String SUBNET = "10.77.0.";

    private final Layout lab;
    private final Settings settings;

    Isolation(Layout lab, Settings settings) {
        this.lab = lab;
        this.settings = settings;
    }

    void make() throws IOException, InterruptedException {
        if (!settings.isolated()) {
            return;
        }
        if (NetworkInterface.networkInterfaces()
                .anyMatch(link -> !link.getName().equals("lo"))) {
            throw new LabException("an isolated lab needs a network of its own, as unshare --mount --net gives");
        }
        sh("ip link add hub type bridge; ip address add $0/24 dev hub; ip link set hub up", hubAddress());
        mountDisk(lab.database(), "768m");
        var hosts = new ArrayList<>(
                List.of(LOOPBACK + " localhost " + Ran.of("uname", "-n").orFail()));
        for (String node : settings.nodeNames()) {
            mountDisk(lab.state(node), "64m");
            sh("""
                    touch $1
                    unshare --net=$1 ip link add eth0 type veth peer name $0 netns $$
                    nsenter --net=$1 sh -ec "ip link set lo up; ip address add $2/24 dev eth0; ip link set eth0 up"
                    ip link set $0 up
                    """, node, networkOf(node).toString(), addressOf(node));
            connect(node);
            hosts.add(addressOf(node) + " " + node);
        }
        sh(
                "mount --bind $0 /etc/hosts",
                Files.write(lab.dir().resolve("hosts"), hosts).toString());
    }

    /** Its packets vanish, so neither end is told. */
    public void cutOff(String node) throws IOException, InterruptedException {
        sh("ip link set $0 nomaster", node);
    }

    public void connect(String node) throws IOException, InterruptedException {
        sh("ip link set $0 master hub", node);
    }

    /** The words that put a command in the node's network. */
    public List<String> entrance(String node) {
        return settings.isolated() ? List.of("nsenter", "--net=" + networkOf(node)) : List.of();
    }

    String hubAddress() {
        return settings.isolated() ? SUBNET + 254 : LOOPBACK;
    }

    String addressOf(String node) {
        return settings.isolated() ? SUBNET + (1 + settings.nodeNames().indexOf(node)) : LOOPBACK;
    }

    private Path networkOf(String node) {
        return lab.node(node).resolve("net");
    }

    private static void mountDisk(Path folder, String size) throws IOException, InterruptedException {
        sh("mkdir -p $0; mount -t tmpfs -o size=$1,mode=755 karve-lab $0", folder.toString(), size);
    }

    private static void sh(String script, String... words) throws IOException, InterruptedException {
        var command = new ProcessBuilder("sh", "-ec", script);
        command.command().addAll(List.of(words));
        Ran.of(command, "").orFail();
    }
}
