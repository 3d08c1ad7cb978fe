package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.crds.StatusCondition;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Pages;
import io.karve.operator.accounting.Sqlite;
import io.karve.operator.election.Replica;
import io.karve.operator.tls.Authority;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.CallException;
import io.vertx.core.Vertx;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The whole operator on a mock API server, with the login node n1 and the compute node n2 of two cores each. */
abstract class Rig {
    static final Owner ADA = new Owner("ada", 1001, 100, "users");
    static final Owner BOB = new Owner("bob", 1002, 100, "users");
    static final Owner BOSS = new Owner("boss", 1003, 100, "users");
    static final Owner ROOT = new Owner("root", 0, 0, "root");
    static final String NAMESPACE = "karve-system";

    private static final Vertx VERTX = Vertx.vertx();

    static {
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
        Awaitility.setDefaultTimeout(Duration.ofSeconds(20));
    }

    @TempDir
    Path data;

    final List<String> failures = new CopyOnWriteArrayList<>();
    final TestAgent n1 = new TestAgent("n1");
    final TestAgent n2 = new TestAgent("n2");
    MockApiServer api;
    Succession operator;
    Authority proxyAuthority;

    @BeforeEach
    void install() throws Exception {
        api = new MockApiServer();
        api.apply(
                "{\"apiVersion\": \"apiregistration.k8s.io/v1\", \"kind\": \"APIService\", \"metadata\": {\"name\": \"v1.gateway.karve.io\"}, \"spec\": {}}");
        proxyAuthority = Authority.open(api.client, "proxy", InstantSource.system());
        api.client
                .resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace("kube-system")
                        .withName("extension-apiserver-authentication")
                        .endMetadata()
                        .addToData("requestheader-client-ca-file", new String(caOf("proxy"), UTF_8))
                        .addToData("requestheader-allowed-names", "[\"aggregator\"]")
                        .addToData("requestheader-username-headers", "[\"X-Remote-User\"]")
                        .addToData("requestheader-group-headers", "[\"X-Remote-Group\"]")
                        .build())
                .create();
        host("n1", "", "{}");
        host("n2", "", "{}");
        cluster("{namespace: lab, user: ada}");
        apply("Node", "name: n1", "{login: true}");
        apply("Partition", "name: main", "{default: true}");
        start();
    }

    @AfterEach
    void uninstall() throws IOException {
        operator.close();
        api.close();
    }

    Succession newOperator() throws IOException {
        var self = new Replica("operator", "127.0.0.1", 0, 0, 0);
        var replica = new Succession(
                api.client,
                VERTX,
                new Options(NAMESPACE, "karve-jobs", new Sqlite(data.resolve("db")), self.host(), self, 1, null),
                failures::add);
        replica.start();
        return replica;
    }

    ControlPlane leader() {
        return operator.plane().orElseThrow();
    }

    void start() throws Exception {
        operator = newOperator();
        n1.connect(dial());
        n2.connect(dial());
    }

    Socket dial() throws Exception {
        return tls(null, "").getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), leader().agentPort());
    }

    /** Trusts the operator's CA, and shows a certificate from the issuer if there is one. */
    SSLContext tls(@Nullable Authority issuer, String name) throws Exception {
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("ca", certificate(caOf(NAMESPACE)));
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        if (issuer != null) {
            KeyPair keys = newKeys();
            var own =
                    certificate(issuer.certify(name, new Bytes(keys.getPublic().getEncoded()))
                            .array());
            store.setKeyEntry("client", keys.getPrivate(), new char[0], new Certificate[] {own});
        }
        var keyManagers = KeyManagerFactory.getInstance("SunX509");
        keyManagers.init(store, new char[0]);
        var context = SSLContext.getInstance("TLS");
        context.init(keyManagers.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static KeyPair newKeys() throws GeneralSecurityException {
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    private static Certificate certificate(byte[] bytes) throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(bytes));
    }

    byte[] caOf(String namespace) {
        return Base64.getDecoder()
                .decode(api.client
                        .secrets()
                        .inNamespace(namespace)
                        .withName("karve-ca")
                        .require()
                        .getData()
                        .get("tls.crt"));
    }

    void apply(String kind, String metadata, String spec) {
        api.apply("apiVersion: karve.io/v1\nkind: " + kind + "\nmetadata: {" + metadata + "}\nspec: " + spec);
    }

    /** A Kubernetes node with the compute label, and these. */
    void host(String name, String labels, String spec) {
        api.apply("apiVersion: v1\nkind: Node\nmetadata: {name: " + name + ", labels: {karve.io/compute: 'true', "
                + labels + "}}\nspec: " + spec);
    }

    void cluster(String tenants) {
        apply("Cluster", "name: karve", "{tenants: [" + tenants + "], admins: {users: [boss]}}");
    }

    /** Gives the Cluster these further fields, and its Ready condition once they are in use. */
    StatusCondition configure(String fields) {
        apply(
                "Cluster",
                "name: karve",
                "{tenants: [{namespace: lab, user: ada}], admins: {users: [boss]}, " + fields + "}");
        return await().until(
                        () -> api.client
                                .resources(KarveCluster.class)
                                .withName("karve")
                                .require(),
                        cluster -> cluster.getStatus() != null
                                && cluster.getStatus().observedGeneration()
                                        == cluster.getMetadata().getGeneration())
                .getStatus()
                .conditions()
                .getFirst();
    }

    void applyJob(String namespace, String name, String spec) {
        apply("Job", "namespace: " + namespace + ", name: " + name, spec);
    }

    Resource<KarveJob> job(String namespace, String name) {
        return api.client.resources(KarveJob.class).inNamespace(namespace).withName(name);
    }

    KarveJobStatus awaitStatus(String namespace, String name, Predicate<KarveJobStatus> wanted) {
        return await().until(
                        () -> job(namespace, name).require().getStatus(),
                        status -> status != null && wanted.test(status));
    }

    KarveJobStatus awaitPhase(String name, String phase) {
        return awaitStatus("lab", name, status -> phase.equals(status.phase()));
    }

    static String newKey() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    static Submission submission(Map<String, String> options) {
        var batch = new Batch(
                Bytes.of("#!/bin/sh\necho secret\n"),
                List.of("an arg"),
                Environment.of(Map.of("A", "x\ny")),
                false,
                new ProcessLimits(63, -1));
        return new Submission(options, batch, "login1", "/work", "/work/job.sh");
    }

    JobId submit(Owner user, Map<String, String> options) {
        return n1.relay(user, new GatewayCall.Submit(newKey(), submission(options)))
                .id();
    }

    List<JobRecord> history(JobId id) {
        return n1.relay(ADA, new GatewayCall.History(JobFilter.of(List.of(id)), null, null, true))
                .records();
    }

    void deleteAllJobs() {
        api.client
                .resources(KarveJob.class)
                .inNamespace("karve-jobs")
                .list()
                .getItems()
                .forEach(job -> api.client.resource(job).delete());
    }

    void awaitRecordedAsRunning(JobId id) throws IOException {
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            await().until(() -> new Pages(records, 1)
                    .last(id)
                    .filter(record -> record.job().phase() == Phase.RUNNING)
                    .isPresent());
        }
    }

    JobView awaitEnd(JobId id) {
        return n1.relay(ADA, new GatewayCall.AwaitJob(id));
    }

    static void assertRefused(CallException.Kind kind, String words, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        CallException.class,
                        refusal -> assertThat(refusal.kind()).isEqualTo(kind))
                .hasMessageContaining(words);
    }
}
