package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Posts;
import io.karve.operator.accounting.Sqlite;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CompletionHookTest extends Rig {
    private record Heard(String key, String token, String body, int answer) {}

    private final List<Heard> heard = new CopyOnWriteArrayList<>();
    private final AtomicInteger answer = new AtomicInteger(503);
    private HttpServer server;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/ends", exchange -> {
            var headers = exchange.getRequestHeaders();
            var post = new Heard(
                    headers.getFirst("Idempotency-Key"),
                    headers.getFirst("Authorization"),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                    answer.get());
            heard.add(post);
            exchange.sendResponseHeaders(post.answer(), -1);
            exchange.close();
        });
        server.start();
        api.apply("apiVersion: v1\nkind: Secret\nmetadata: {name: karve-hook, namespace: " + NAMESPACE
                + "}\ndata: {token: c2VzYW1lCg==}");
        configure(
                "completionHook: {url: 'http://127.0.0.1:" + server.getAddress().getPort() + "/ends', token: true}");
    }

    @AfterEach
    void stopListening() {
        server.stop(0);
    }

    @Test
    void anEndIsPostedUntilItIsTakenAcrossARestartAndHoldsUpNoJob() throws Exception {
        JobId id = submit(ADA, Map.of("nodeList", "n2", "name", "a \"b\""));
        n2.exit(n2.awaitStart(id).launch().attempt(), new Exit(3, 0));
        assertThat(awaitEnd(id).phase()).isEqualTo(Phase.FAILED);
        await().until(() -> heard.size() >= 2);
        assertThat(n1.relay(BOSS, new GatewayCall.Diagnose()).findings())
                .anyMatch(finding -> finding.problem().contains("it answered 503"));

        operator.close();
        answer.set(204);
        start();
        await().until(() -> heard.getLast().answer() == 204);
        assertThat(heard).allSatisfy(post -> {
            assertThat(post.key()).isEqualTo("karve-" + id + "-0");
            assertThat(post.token()).isEqualTo("Bearer sesame");
            assertThat(post.body())
                    .contains("\"name\":\"a \\\"b\\\"\"", "\"phase\":\"Failed\"", "\"exitCode\":3")
                    .doesNotContain("secret");
        });
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            await().until(() ->
                    new Posts(records, Posts.Table.COMPLETION_POSTS).next(1).isEmpty());
        }
    }

    @Test
    void aDeletedJobThatEndedWithoutTheDatabaseIsPostedAsItEnded() throws Exception {
        answer.set(204);
        JobId id = submit(ADA, Map.of("nodeList", "n2"));
        Attempt attempt = n2.awaitStart(id).launch().attempt();
        awaitRecordedAsRunning(id);
        operator.close();
        Path database = data.resolve("db");
        Path away = Files.move(database, data.resolve("away"));
        Files.createFile(database);
        start();
        n2.exit(attempt, Exit.SUCCESS);
        awaitEnd(id);

        operator.close();
        deleteAllJobs();
        Files.delete(database);
        Files.move(away, database);
        start();

        await().until(() -> !heard.isEmpty());
        assertThat(heard.getFirst().body()).contains("\"phase\":\"Completed\"");
    }
}
