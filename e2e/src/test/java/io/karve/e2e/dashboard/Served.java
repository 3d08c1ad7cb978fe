package io.karve.e2e.dashboard;

import io.karve.e2e.Shell;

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

    public String origin() {
        return address.substring(0, address.indexOf("/#"));
    }

    public String key() {
        return address.substring(address.indexOf('=') + 1);
    }

    @Override
    public void close() {
        shell.run("kill " + pid);
    }
}
