package io.karve.node.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

/** A containerd and two registries of the test's own, which end with this JVM at the latest. */
final class TestRegistries implements AutoCloseable {
    final Path folder;
    final String open;
    final String closed;

    private final Process holder;

    TestRegistries(Path folder) throws IOException {
        this.folder = folder;
        String[] ports = {freePort(), freePort()};
        open = "127.0.0.1:" + ports[0];
        closed = "127.0.0.1:" + ports[1];
        String script = Path.of("../e2e/scripts/registries").toRealPath().toString();
        holder = new ProcessBuilder("unshare", "--mount", script, folder.toString(), ports[0], ports[1])
                .redirectErrorStream(true)
                .start();
        assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("ready");
    }

    private static String freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Integer.toString(socket.getLocalPort());
        }
    }

    Path socket() {
        return folder.resolve("containerd.sock");
    }

    /** The lines of Karve's leases and snapshots, after a collection of garbage, which containerd puts off when busy. */
    String held() throws IOException {
        Process list = new ProcessBuilder("sh", "-c", """
                        ctr="ctr -a $0 -n k8s.io"
                        $ctr leases delete --sync $($ctr leases create) >/dev/null
                        for kind in leases snapshots; do $ctr $kind list; done | grep karve-""", socket().toString())
                .redirectErrorStream(true)
                .start();
        return new String(list.getInputStream().readAllBytes(), UTF_8);
    }

    /** As a kubelet does when its disk is full. */
    void removeImages() throws IOException {
        String script = "ctr -a $0 -n k8s.io images remove --sync $(ctr -a $0 -n k8s.io images list --quiet)";
        Process removal = new ProcessBuilder("sh", "-c", script, socket().toString()).start();
        assertThat(removal.onExit().join().exitValue()).isZero();
    }

    @Override
    public void close() throws IOException {
        holder.getOutputStream().close();
        holder.onExit().join();
    }
}
