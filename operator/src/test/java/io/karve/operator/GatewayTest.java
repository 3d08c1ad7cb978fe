package io.karve.operator;

import static io.karve.protocol.link.CallException.Kind.FORBIDDEN;
import static io.karve.protocol.link.CallException.Kind.INVALID;
import static io.karve.protocol.link.CallException.Kind.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.JobId;
import io.karve.operator.tls.Authority;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class GatewayTest extends Rig {
    private List<GatewayCall.Unchanged> change(Owner caller, JobFilter filter, GatewayCall.JobChange change) {
        return n1.relay(caller, new GatewayCall.ChangeJobs(newKey(), filter, change))
                .failures();
    }

    @Test
    void aCommandsJobCostsACreateAStartAnEndAndADelete() {
        apply("Cluster", "name: karve", "{mounts: [/home], timeouts: {finishedJobSeconds: 0}}");
        await().until(() -> n1.configuration.checks().mounts().equals(List.of("/home")));
        JobId id = submit(ADA, Map.of("nodeList", "n1", "name", "sim", "workingDir", "sub", "output", "%x-%j-%u"));
        Launch launch = n1.awaitStart(id).launch();
        assertThat(launch.files())
                .isEqualTo(new JobFiles("/work/sub", "/dev/null", "sim-1-ada", "sim-1-ada", false, "/work/job.sh"));
        assertThat(history(id).getFirst().steps())
                .extracting(JobRecord.Step::phase)
                .containsExactly(Phase.RUNNING);
        n1.exit(launch.attempt(), Exit.SUCCESS);

        await().until(() -> n1.relay(BOB, new GatewayCall.ListJobs(JobFilter.ALL, false))
                .jobs()
                .isEmpty());
        assertThat(api.writes.stream()
                        .filter(write -> write.contains("/karve-jobs/"))
                        .map(write -> write.substring(0, write.indexOf(' '))))
                .containsExactly("POST", "PUT", "PUT", "DELETE");
        assertThat(history(id).getFirst().steps())
                .extracting(JobRecord.Step::id)
                .containsExactly("batch");
        assertThat(change(ADA, JobFilter.of(List.of(id)), GatewayCall.JobChange.CANCEL))
                .isEmpty();
        assertThat(n1.relay(BOB, new GatewayCall.Explain(id)).lines()).isNotEmpty();
    }

    @Test
    void othersSeeAJobButCannotChangeOrReadIt() {
        JobId id = submit(ADA, Map.of("nodeList", "n2"));
        var only = JobFilter.of(List.of(id));
        n2.awaitStart(id);
        var read = new GatewayCall.ReadOutput(id, false, 2, true);
        var output = CompletableFuture.supplyAsync(() -> n1.relay(ADA, read));
        n2.files.put("ada:/work/slurm-1.out", "a result");

        assertThat(output.join()).isEqualTo(new GatewayCall.Output(Bytes.of("result"), Phase.RUNNING));
        assertThat(n1.relay(BOSS, new GatewayCall.ReadScript(id)).bytes().text())
                .contains("secret");
        assertRefused(FORBIDDEN, "only ada", () -> n1.relay(BOB, read));
        assertRefused(FORBIDDEN, "only ada", () -> n1.relay(BOB, new GatewayCall.ReadScript(id)));
        assertThat(change(BOB, only, GatewayCall.JobChange.CANCEL))
                .extracting(failure -> failure.problem().kind())
                .containsExactly(FORBIDDEN);
        assertThat(change(BOB, JobFilter.ALL, GatewayCall.JobChange.CANCEL)).isEmpty();
        assertThat(n1.relay(BOB, new GatewayCall.ListJobs(only, false)).jobs())
                .extracting(JobView::phase)
                .containsExactly(Phase.RUNNING);

        assertThat(change(ADA, only, GatewayCall.JobChange.REQUEUE)).isEmpty();
        await().until(() -> n2.started.size() == 2);
        assertThat(change(BOSS, only, GatewayCall.JobChange.CANCEL)).isEmpty();
        assertThat(awaitEnd(id).cancelledBy()).isEqualTo(BOSS.uid());
        assertThat(history(id))
                .extracting(record -> record.job().phase())
                .containsExactly(Phase.REQUEUED, Phase.CANCELLED);
    }

    @Test
    void aCheckpointCommandReachesItsNodeAndNoListing() {
        JobId id = submit(ADA, Map.of("nodeList", "n2", "checkpointCommand", "save --token=xyzzy"));
        assertThat(n2.awaitStart(id).launch().toString()).contains("xyzzy");

        var listed = n1.relay(BOB, new GatewayCall.ListJobs(JobFilter.ALL, false));
        assertThat(List.of(listed, history(id), n1.relay(BOB, new GatewayCall.Explain(id))))
                .allSatisfy(shown -> assertThat(shown.toString()).doesNotContain("xyzzy"));
        assertThat(listed.jobs().getFirst().options()).containsEntry("checkpointCommand", "(hidden)");
    }

    @Test
    void aComputeNodeVouchesOnlyWhileItsUserHasAJobThere() {
        var who = new GatewayCall.WhoAmI();
        assertRefused(FORBIDDEN, "no job on the compute node n2", () -> n2.relay(BOSS, who));
        JobId id = submit(BOSS, Map.of("nodeList", "n2"));
        Attempt attempt = n2.awaitStart(id).launch().attempt();
        assertThat(n2.relay(BOSS, who)).isEqualTo(new GatewayCall.Identity(BOSS, false));
        n2.exit(attempt, Exit.SUCCESS);
        awaitEnd(id);
        assertRefused(FORBIDDEN, "no job", () -> n2.relay(BOSS, who));
    }

    @Test
    void submissionsThatCouldNeverRunAreRefusedAndTakeNoId() {
        assertRefused(FORBIDDEN, "system user", () -> submit(ROOT, Map.of()));
        assertRefused(INVALID, "main", () -> submit(ADA, Map.of("nodes", "3")));
        assertRefused(INVALID, "--nice", () -> submit(ADA, Map.of("nice", "-1")));
        assertRefused(INVALID, "hex", () -> n1.relay(ADA, new GatewayCall.Submit("../x", submission(Map.of()))));
        assertRefused(NOT_FOUND, "Invalid job id", () -> awaitEnd(new JobId(1)));
        assertThat(n1.relay(ADA, new GatewayCall.TestSubmit(submission(Map.of())))
                        .partition())
                .isEqualTo("main");
        assertThat(submit(BOSS, Map.of("nice", "-1"))).isEqualTo(new JobId(1));
    }

    /** By hand, since the operator's certificate is not for a name that resolves here. */
    private String post(SSLContext tls, String path, String user, String body) throws IOException {
        try (var socket =
                tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), leader().gatewayPort())) {
            socket.getOutputStream()
                    .write(("POST " + GatewayCall.API + path
                                    + " HTTP/1.1\r\nHost: gateway\r\nConnection: close\r\nX-Remote-User: " + user
                                    + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void aNewFrontProxyCaIsFollowedWithoutARestart() throws Exception {
        SSLContext before = tls(proxyAuthority, "aggregator");
        Authority next = Authority.open(api.client, "next", InstantSource.system());
        String whoAmI = "/namespaces/lab/whoami";
        assertThat(post(before, whoAmI, "carol", "{}")).startsWith("HTTP/1.1 200");

        String bundle = new String(caOf("next"), UTF_8);
        api.client
                .configMaps()
                .inNamespace("kube-system")
                .withName("extension-apiserver-authentication")
                .edit(settings -> settings.edit()
                        .addToData("requestheader-client-ca-file", bundle)
                        .build());

        await().ignoreExceptions()
                .until(() ->
                        post(tls(next, "aggregator"), whoAmI, "carol", "{}").startsWith("HTTP/1.1 200"));
        // The old client resumes its TLS session, so it is the check of each call that refuses it.
        assertThat(post(before, whoAmI, "carol", "{}")).startsWith("HTTP/1.1 401");
    }

    @Test
    void identityHeadersCountOnlyFromTheApiServer() throws Exception {
        SSLContext apiServer = tls(proxyAuthority, "aggregator");
        String whoAmI = "/namespaces/lab/whoami";

        assertThat(post(apiServer, whoAmI, "carol", "{}"))
                .startsWith("HTTP/1.1 200")
                .contains("\"name\":\"ada\"", "\"admin\":false");
        assertThat(post(tls(null, ""), whoAmI, "carol", "{}")).startsWith("HTTP/1.1 401");
        assertThat(post(tls(proxyAuthority, "other"), whoAmI, "carol", "{}")).startsWith("HTTP/1.1 401");
        assertThat(post(apiServer, whoAmI, "", "{}")).startsWith("HTTP/1.1 401");
        assertThat(post(apiServer, "/namespaces/other/whoami", "carol", "{}"))
                .startsWith("HTTP/1.1 403")
                .contains("\"kind\":\"Status\"", "not a tenant");
        assertThat(post(apiServer, "/namespaces/other/x/../../lab/whoami", "carol", "{}"))
                .startsWith("HTTP/1.1 404");
        assertThat(post(apiServer, "/namespaces/lab/awaitjob", "carol", "{")).startsWith("HTTP/1.1 422");
    }

    @Test
    void aCallThatNamesManyJobsTakesLinearTime() {
        List<JobId> ids = LongStream.rangeClosed(1, 50_000).mapToObj(JobId::new).toList();
        JobId known = submit(ADA, Map.of("hold", "true"));

        var changed = assertTimeout(
                Duration.ofSeconds(10),
                () -> n1.relay(
                        ADA, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(ids), GatewayCall.JobChange.CANCEL)));

        assertThat(changed.failures()).hasSize(ids.size() - 1);
        JobView job = awaitEnd(known);
        assertThat(job.phase()).isEqualTo(Phase.CANCELLED);
        var matcher = JobFilter.of(ids.reversed()).matcher();
        assertTimeout(
                Duration.ofSeconds(10),
                () -> assertThat(Collections.nCopies(200_000, job).stream().allMatch(matcher))
                        .isTrue());
    }
}
