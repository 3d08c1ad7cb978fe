package io.karve.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Stands in for the operator's Service in a lab with several replicas. It gives each connection to the last replica that
 * is ready, which at first is a standby.
 */
public final class LabService {
    private LabService() {}

    static Daemon daemon(Layout lab) {
        return new Daemon(lab, "service");
    }

    static void start(Layout lab, Settings settings) throws IOException, InterruptedException {
        daemon(lab)
                .start(
                        List.of(
                                Programs.java(),
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-Xmx64m",
                                "-cp",
                                lab.programs().resolve("lab").toString(),
                                LabService.class.getName(),
                                lab.settings().toString()),
                        Map.of());
        daemon(lab).await(() -> Settings.answers(settings.servicePorts().agents()));
    }

    public static void main(String[] args) throws IOException {
        var settings = Settings.read(Path.of(args[0]));
        listen(settings, Settings.Ports::gateway);
        listen(settings, Settings.Ports::agents);
    }

    private static void listen(Settings settings, Function<Settings.Ports, Integer> port) throws IOException {
        // An isolated lab's nodes dial it across their bridge, in a network that nobody else is in.
        InetAddress address = settings.isolated() ? null : InetAddress.getLoopbackAddress();
        var server = new ServerSocket(port.apply(settings.servicePorts()), 0, address);
        Thread.ofPlatform().start(() -> {
            try (server) {
                while (true) {
                    Socket caller = server.accept();
                    Thread.ofVirtual().start(() -> pass(caller, settings, port));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static void pass(Socket caller, Settings settings, Function<Settings.Ports, Integer> port) {
        try (caller) {
            for (int replica = settings.replicas(); replica >= 1; replica--) {
                Settings.Ports ports = settings.portsOf(replica);
                if (LabOperator.isReady(ports)) {
                    var onward = new Socket(InetAddress.getLoopbackAddress(), port.apply(ports));
                    Thread.ofVirtual().start(() -> copy(caller, onward));
                    copy(onward, caller);
                    return;
                }
            }
        } catch (IOException e) {
            System.err.println("no way to a replica: " + e);
        }
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // Both ends learn of it from their closed sockets.
        }
    }
}
