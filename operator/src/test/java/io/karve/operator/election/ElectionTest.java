package io.karve.operator.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnableKubernetesMockClient(crud = true, https = false)
class ElectionTest {
    KubernetesClient client;
    KubernetesMockServer server;

    private final AtomicLong nanos = new AtomicLong();
    private final AtomicLong terms = new AtomicLong();
    private final List<String> losses = new ArrayList<>();

    private Election of(Replica replica, boolean alone) {
        return new Election(client, "hpc", new Election.Candidate(replica, alone, nanos::get), terms::incrementAndGet);
    }

    /** At an address of its own, where nothing listens. */
    private Election of(String name, boolean alone) throws IOException {
        try (var unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return of(new Replica(name, "127.0.0.1", 1, unused.getLocalPort(), 0), alone);
        }
    }

    private Optional<Tenure> stand(Election election) {
        return election.stand(losses::add);
    }

    private void pass(int seconds) {
        nanos.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
    }

    @Test
    void aStandbyTakesOverOnlyAfterALeaseOfSilenceAndWithAHigherTerm() throws IOException {
        Tenure first = stand(of("a", false)).orElseThrow();
        Election standby = of("b", false);

        assertThat(stand(standby)).isEmpty();
        assertThat(standby.leader()).map(Replica::name).contains("a");
        pass(9);
        assertThat(first.holds()).isTrue();
        assertThat(stand(standby)).isEmpty();
        pass(9);
        assertThat(stand(standby)).isEmpty();
        pass(1);

        assertThat(stand(standby).orElseThrow().term()).isGreaterThan(first.term());
    }

    @Test
    void aLeaderStopsWhenItsLeaseHasGoneBackToAnEarlierState() throws IOException {
        Tenure tenure = stand(of("a", true)).orElseThrow();
        var lease = client.leases().inNamespace("hpc").withName("karve-leader");
        var backup = lease.require();
        pass(9);
        assertThat(tenure.holds()).isTrue();

        backup.getMetadata().setResourceVersion(null);
        client.resource(backup).update();
        pass(9);

        assertThat(tenure.holds()).isFalse();
        assertThat(losses).containsExactly(Tenure.RESTORED);
    }

    @Test
    void aLeaderThatWakesAfterLosingItsLeaseMayDoNothingAndLeavesTheLeaseAlone() throws IOException {
        Tenure paused = stand(of("a", false)).orElseThrow();
        Election standby = of("b", false);
        stand(standby);
        pass(10);
        Tenure second = stand(standby).orElseThrow();

        assertThat(paused.holds()).isFalse();
        assertThatThrownBy(paused::require).isInstanceOf(KubernetesClientException.class);
        paused.close();

        assertThat(losses).containsExactly(Tenure.SUPERSEDED);
        second.verify();
    }

    @Test
    void aCleanStopFreesTheLeaseAtOnce() throws IOException {
        Tenure first = stand(of("a", false)).orElseThrow();
        first.close();

        assertThat(first.holds()).isFalse();
        assertThat(stand(of("b", false))).isPresent();
        assertThat(losses).isEmpty();
    }

    @Test
    void aRestartedReplicaAndALoneOnesNewPodWaitForNoLease() throws IOException {
        Tenure killed = stand(of("a", false)).orElseThrow();

        assertThat(stand(of("a", false))).isPresent();
        assertThat(stand(of("new-pod", true))).isPresent();
        assertThatThrownBy(killed::verify).isInstanceOf(KubernetesClientException.class);
    }

    @Test
    void aLoneReplicaWaitsForAHolderThatStillAnswers() throws IOException {
        try (var port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(stand(of(new Replica("old-pod", "127.0.0.1", 1, port.getLocalPort(), 0), true)))
                    .isPresent();
            assertThat(stand(of("new-pod", true))).isEmpty();
        }
    }

    @Test
    void ofTwoThatFindTheLeaseFreeOneLeads() throws IOException {
        stand(of("a", false)).orElseThrow().close();
        Election quick = of("b", false);
        var winner = new ArrayList<Tenure>();
        var slow = new Election(
                client,
                "hpc",
                new Election.Candidate(new Replica("c", "127.0.0.1", 1, 1, 0), false, nanos::get),
                () -> {
                    winner.add(stand(quick).orElseThrow());
                    return terms.incrementAndGet();
                });

        assertThat(stand(slow)).isEmpty();
        winner.getFirst().verify();
    }

    @Test
    void theLeaseIsRenewedWhileTheOperatorsClientIsBusy() {
        Vertx oneLoop = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        var parsed = new CompletableFuture<Boolean>();
        try (var busy = new KubernetesClientBuilder()
                .withConfig(client.getConfiguration())
                .withHttpClientFactory(new VertxHttpClientFactory(oneLoop))
                .build()) {
            var candidate = new Election.Candidate(new Replica("a", "127.0.0.1", 1, 1, 0), false, nanos::get);
            Tenure tenure = stand(new Election(busy, "hpc", candidate, terms::incrementAndGet))
                    .orElseThrow();
            oneLoop.runOnContext(_ -> parsed.join());
            pass(9);

            assertThat(tenure.holds()).isTrue();
            assertThat(losses).isEmpty();
        } finally {
            parsed.complete(true);
            oneLoop.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withoutTheApiServerOnlyALoneLeaderCarriesOn(boolean alone) throws IOException {
        Tenure tenure = stand(of("a", alone)).orElseThrow();
        server.destroy();
        pass(60);

        assertThat(tenure.holds()).isEqualTo(alone);
        assertThat(losses).hasSize(alone ? 0 : 1);
    }
}
