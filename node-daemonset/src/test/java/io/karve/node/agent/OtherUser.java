package io.karve.node.agent;

import io.karve.protocol.link.Call;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Calls a node's socket from a process of another uid. */
final class OtherUser {
    private OtherUser() {}

    static <R> R call(long uid, TestNode node, Call<R> call) throws IOException {
        // The other user may not be able to read the class path, so it gets a copy of the one class that it runs.
        String file = Pipe.class.getName().replace('.', '/') + ".class";
        Path classes = node.dir.resolve("classes");
        Files.createDirectories(classes.resolve(file).getParent());
        try (InputStream code = Pipe.class.getResourceAsStream("/" + file)) {
            Files.write(classes.resolve(file), code.readAllBytes());
        }
        Process pipe = new ProcessBuilder(
                        "setpriv",
                        "--reuid=" + uid,
                        "--regid=" + uid,
                        "--clear-groups",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:-UsePerfData",
                        "-cp",
                        classes.toString(),
                        Pipe.class.getName(),
                        node.socket().toString())
                .directory(classes.toFile())
                .start();
        try (var link = Link.open(
                new Link.Streams(pipe.getInputStream(), pipe.getOutputStream(), pipe::destroyForcibly),
                Link.Limits.TRUSTED,
                Receiver.NONE)) {
            return link.call(call);
        }
    }

    static final class Pipe {
        static void main(String[] args) throws IOException {
            var socket = SocketChannel.open(UnixDomainSocketAddress.of(args[0]));
            Thread.ofVirtual().start(() -> {
                try {
                    System.in.transferTo(Channels.newOutputStream(socket));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            Channels.newInputStream(socket).transferTo(System.out);
        }
    }
}
