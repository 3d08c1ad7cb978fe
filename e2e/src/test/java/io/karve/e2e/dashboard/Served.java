package io.karve.e2e.dashboard;

import io.karve.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;

/** A running {@code karve dashboard}. */
public record Served(Shell shell, long pid, String address) implements AutoCloseable {
    /** The command may have variables before it and options after it. */
    public static Served by(Shell shell, String command) {
        String pid = shell.out("rm -f address; unset DISPLAY WAYLAND_DISPLAY BROWSER; " + command
                + " >address 2>dashboard.err </dev/null & echo $!");
        String address = Shell.await(
                "the dashboard's address",
                () -> shell.out("cat address || true; kill -0 " + pid + " || { cat dashboard.err >&2; false; }"),
                text -> !text.isEmpty());
        return new Served(shell, Long.parseLong(pid), address);
    }

    /** The same on another port, through a relay that runs as its user, as the far end of {@code ssh -L} does. */
    public Served tunnelled() {
        int port = freePort();
        String relay = shell.out("socat TCP-LISTEN:%d,bind=127.0.0.1,fork TCP:127.0.0.1:%d &>/dev/null & echo $!"
                .formatted(port, port()));
        shell.awaitOutput(": 3<>/dev/tcp/127.0.0.1/" + port + " && echo open", "open");
        return new Served(shell, Long.parseLong(relay), "http://127.0.0.1:" + port + "/#key=" + key());
    }

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return URI.create(address).getPort();
    }

    public String key() {
        return address.substring(address.indexOf('=') + 1);
    }

    @Override
    public void close() {
        shell.run("kill " + pid);
    }
}
