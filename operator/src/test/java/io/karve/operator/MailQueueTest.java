package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Exit;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Posts;
import io.karve.operator.accounting.Sqlite;
import io.karve.protocol.gateway.GatewayCall;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class MailQueueTest extends Rig {
    private final List<String> subjects = new CopyOnWriteArrayList<>();
    private volatile boolean busy = true;

    @Test
    void lettersOutliveTheOperatorAndThoseWithBadAddressesHoldUpNoOther() throws Exception {
        try (var server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Thread.ofVirtual().start(() -> serve(server));
            configure("mail: {host: 127.0.0.1, port: " + server.getLocalPort()
                    + ", security: None, from: karve@example.org}");
            for (String user : List.of("nobody", "a\u010Ada", "a\u0120da", "ada")) {
                JobId id = submit(ADA, Map.of("nodeList", "n2", "name", user, "mailUser", user, "mailType", "END"));
                n2.exit(n2.awaitStart(id).launch().attempt(), Exit.SUCCESS);
                awaitEnd(id);
            }
            await().until(() -> n1.relay(BOSS, new GatewayCall.Diagnose()).findings().stream()
                    .anyMatch(finding -> finding.problem().contains("421")));

            operator.close();
            busy = false;
            start();
            try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
                await().until(() ->
                        new Posts(records, Posts.Table.MAIL_POSTS).next(1).isEmpty());
            }
            assertThat(subjects).singleElement().asString().contains("Name=ada Ended");
        }
    }

    private void serve(ServerSocket server) {
        while (!server.isClosed()) {
            try (Socket client = server.accept()) {
                converse(
                        new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8)),
                        new PrintStream(client.getOutputStream(), true, UTF_8));
            } catch (IOException _) {
                // The operator has hung up, or the test is over.
            }
        }
    }

    private void converse(BufferedReader in, PrintStream out) throws IOException {
        out.print(busy ? "421 busy\r\n" : "220 ready\r\n");
        boolean inLetter = false;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith("Subject: ")) {
                subjects.add(line);
            }
            if (!inLetter || line.equals(".")) {
                inLetter = line.equals("DATA");
                out.print(
                        inLetter
                                ? "354 go on\r\n"
                                : line.contains("<nobody@") ? "550 no such user\r\n" : "250 fine\r\n");
            }
        }
    }
}
