package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Buffer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;

/** The Kubernetes Mock Server with Karve's definitions. A token reads "AUDIENCE ACCOUNT NODE". */
final class MockApiServer extends KubernetesCrudDispatcher implements AutoCloseable {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    enum Fault {
        NONE,
        REFUSE_JOB_STATUS,
        LOSE_ONE_JOB_REPLY
    }

    final List<String> writes = new CopyOnWriteArrayList<>();
    final KubernetesClient client;
    private final KubernetesMockServer server =
            new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), this, false);
    /** Apart, since the mock takes Kubernetes' nodes and Karve's for one kind. */
    private final KubernetesCrudDispatcher hosts = new KubernetesCrudDispatcher();

    volatile Fault fault = Fault.NONE;

    /** While this is set, it is why every write of a Job is forbidden. */
    volatile String forbidden;

    /** The end of one path that takes no write. */
    volatile String unwritable;

    /** How the names begin of the Jobs that take no write. */
    volatile String unwritableJobs;

    /** Each of these patterns fails the next read whose path it matches. */
    final List<String> failingReads = new CopyOnWriteArrayList<>();

    MockApiServer() throws IOException {
        server.init(InetAddress.getLoopbackAddress(), 0);
        client = server.createClient(builder ->
                builder.editOrNewConfig().withRequestRetryBackoffLimit(0).endConfig());
        for (String kind :
                List.of("jobs", "nodes", "partitions", "clusters", "reservations", "accounts", "qoses", "cronjobs")) {
            apply(Files.readString(Path.of("../charts/karve/crds", kind + ".yaml")));
        }
    }

    void apply(String yaml) {
        // The operator may write the status between the update's read and its write.
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsMatching(
                        e -> e instanceof KubernetesClientException refusal && refusal.getCode() == 409)
                .untilAsserted(() -> client.resource(yaml).createOr(existing -> existing.update()));
    }

    @Override
    public MockResponse dispatch(RecordedRequest request) {
        String path = request.getPath();
        if (path.endsWith("/tokenreviews")) {
            return review(JSON.unmarshal(request.getUtf8Body(), TokenReview.class));
        }
        if (path.startsWith("/api/v1/nodes")) {
            return hosts.dispatch(request);
        }
        if (request.getMethod().equals("GET")) {
            if (failingReads.removeIf(path::matches)) {
                return new MockResponse().setResponseCode(500).setBody("etcd is away");
            }
            return super.dispatch(request);
        }
        writes.add(request.getMethod() + " " + path);
        String why = forbidden;
        if (why != null && path.contains("/jobs")) {
            return new MockResponse().setResponseCode(403).setBody(why);
        }
        String refused = unwritable;
        String refusedJobs = unwritableJobs;
        if ((fault == Fault.REFUSE_JOB_STATUS && path.contains("/jobs/") && path.endsWith("/status"))
                || (refusedJobs != null && path.contains("/jobs/" + refusedJobs))
                || (refused != null && path.endsWith(refused))) {
            return new MockResponse().setResponseCode(500).setBody("etcd is away");
        }
        if (path.endsWith("/status") && isStale(request)) {
            return new MockResponse().setResponseCode(409).setBody("{}");
        }
        MockResponse response = super.dispatch(request);
        if (fault == Fault.LOSE_ONE_JOB_REPLY && path.contains("/jobs")) {
            fault = Fault.NONE;
            return new MockResponse().setResponseCode(504).setBody("timed out");
        }
        return response;
    }

    /** The mock checks no resource version on a status. */
    private boolean isStale(RecordedRequest write) {
        MockResponse stored = handleGet(write.getPath().replace("/status", ""));
        return stored.code() == 200 && !version(stored.getBody()).equals(version(write.getBody()));
    }

    private static String version(Buffer json) {
        return JSON.unmarshal(new String(json.getBytes(), UTF_8), GenericKubernetesResource.class)
                .getMetadata()
                .getResourceVersion();
    }

    private static MockResponse review(TokenReview review) {
        String[] token = review.getSpec().getToken().split(" ", 3);
        review.setStatus(new TokenReviewStatusBuilder()
                .withAuthenticated(review.getSpec().getAudiences().contains(token[0]))
                .withAudiences(token[0])
                .withNewUser()
                .withUsername("system:serviceaccount:" + token[1])
                .withExtra(
                        token.length < 3
                                ? Map.of()
                                : Map.of("authentication.kubernetes.io/node-name", List.of(token[2])))
                .endUser()
                .build());
        return new MockResponse().setResponseCode(201).setBody(JSON.asJson(review));
    }

    @Override
    public void close() {
        client.close();
        server.destroy();
    }
}
