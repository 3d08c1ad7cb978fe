package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Vocabulary;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;

/** The rehearsal's API server, on loopback. It speaks HTTP itself, since the commands' runtime has no module that would. */
final class CannedApiServer implements AutoCloseable {
    private static final String PASSWORD = "rehearsal";
    private static final String LENGTH = "Content-Length: ";

    private final SSLServerSocket server;
    private final Path kubeconfig;

    CannedApiServer(Path folder) throws IOException, InterruptedException, GeneralSecurityException {
        // The server has one kind of key and the client the other, so that both are rehearsed.
        KeyStore keys = makeKeys(folder.resolve("server"), "EC -groupname secp256r1");
        KeyStore client = makeKeys(folder.resolve("client"), "RSA -keysize 2048");
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(client);
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, PASSWORD.toCharArray());
        var tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), trust.getTrustManagers(), null);
        server = (SSLServerSocket)
                tls.getServerSocketFactory().createServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));
        server.setNeedClientAuth(true);
        server.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
        kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
                current-context: a
                contexts: [{name: a, context: {cluster: a, user: a, namespace: a}}]
                clusters:
                - name: a
                  cluster: {server: "https://127.0.0.1:%1$d", certificate-authority-data: %2$s}
                users: [{name: a, user: {token: a, client-certificate-data: %3$s, client-key-data: %4$s}}]
                """.formatted(
                server.getLocalPort(),
                data("CERTIFICATE", keys.getCertificate("a").getEncoded()),
                data("CERTIFICATE", client.getCertificate("a").getEncoded()),
                data("PRIVATE KEY", client.getKey("a", PASSWORD.toCharArray()).getEncoded())));
        Thread.ofPlatform().daemon().start(this::serve);
    }

    /** The JDK has no API that makes a certificate. */
    private static KeyStore makeKeys(Path file, String kind)
            throws IOException, InterruptedException, GeneralSecurityException {
        var command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD));
        command.addAll(List.of(
                ("-J-XX:TieredStopAtLevel=1 -genkeypair -alias a -dname CN=a -ext san=ip:127.0.0.1 -keyalg " + kind)
                        .split(" ", -1)));
        new ProcessBuilder(command).inheritIO().start().waitFor();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    private static String data(String kind, byte[] der) {
        String pem = "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END "
                + kind + "-----\n";
        return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    }

    Path kubeconfig() {
        return kubeconfig;
    }

    private void serve() {
        while (!server.isClosed()) {
            try (Socket socket = server.accept()) {
                byte[] reply = Codec.json().encode(CannedReplies.to(read(socket)));
                socket.getOutputStream()
                        .write(("HTTP/1.1 200 OK\r\nConnection: close\r\n" + LENGTH + reply.length + "\r\n\r\n")
                                .getBytes(UTF_8));
                socket.getOutputStream().write(reply);
            } catch (IOException e) {
                // Either the rehearsal is over, or its command reports the failure.
            }
        }
    }

    private static Call<?> read(Socket socket) throws IOException {
        var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
        List<String> head = in.lines().takeWhile(line -> !line.isEmpty()).toList();
        var body = new ByteArrayOutputStream();
        for (String line : head) {
            for (int left = line.startsWith(LENGTH) ? Integer.parseInt(line.substring(LENGTH.length())) : 0;
                    left > 0;
                    left--) {
                body.write(in.read());
            }
        }
        Class<?> type = new Vocabulary(GatewayCall.class)
                .types().stream()
                        .filter(call -> head.getFirst().contains("/" + GatewayCall.resource(call) + " "))
                        .findFirst()
                        .orElseThrow();
        return (Call<?>) Codec.json().decode(body.toByteArray(), type);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
