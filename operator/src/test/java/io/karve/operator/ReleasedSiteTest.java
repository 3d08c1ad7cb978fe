package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.core.job.Phase;
import io.karve.crds.account.KarveAccount;
import io.karve.crds.account.KarveQos;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.KarveJob;
import io.karve.crds.node.KarveNode;
import io.karve.crds.partition.KarvePartition;
import io.karve.crds.reservation.KarveReservation;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.ReleasedDatabase;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.link.Codec;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The present operator on all that a release stored. The site's nodes are silent, and a new one relays the questions. */
class ReleasedSiteTest extends Rig {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();
    private static final List<Class<? extends HasMetadata>> KINDS = List.of(
            KarveCluster.class,
            KarveNode.class,
            KarvePartition.class,
            KarveAccount.class,
            KarveQos.class,
            KarveReservation.class,
            KarveCronJob.class,
            KarveJob.class,
            ConfigMap.class);

    private final TestAgent login = new TestAgent("n9");

    static File[] releases() {
        return new File("../fixtures").listFiles();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void resourcesAreReadWholeAndTheQueueAndHistoryAreAsTheReleaseToldThem(File release) throws Exception {
        operator.close();
        for (var kind : KINDS) {
            replaceAll(kind, read(release, "resources/" + HasMetadata.getPlural(kind) + ".json"));
        }
        Files.move(data.resolve("db"), data.resolve("unused"));
        ReleasedDatabase.restore(release, data.resolve("db"));
        // They name servers of the recorded site.
        api.client
                .resources(KarveCluster.class)
                .withName("karve")
                .patch(
                        PatchContext.of(PatchType.JSON),
                        "[{\"op\": \"remove\", \"path\": \"/spec/mail\"}, {\"op\": \"remove\", \"path\": \"/spec/completionHook\"}]");
        host("n9", "", "{}");
        apply("Node", "name: n9", "{login: true}");
        operator = newOperator();
        login.connect(dial());

        JsonNode queue = ask(new GatewayCall.ListJobs(JobFilter.ALL, false)).path("jobs");
        List<JsonNode> live = read(release, "queue.json")
                .path("jobs")
                .valueStream()
                .filter(ReleasedSiteTest::isLive)
                .toList();
        assertThat(live).extracting(job -> job.path("phase").asText()).contains("RUNNING", "PENDING", "SUSPENDED");
        for (JsonNode job : live) {
            if (job.path("nodes").isEmpty()) {
                // The mock stamps each resource anew, and that is a waiting job's time of submission.
                ((ObjectNode) job.get("times")).remove("submitted");
                // Until it starts, these follow from the groups and the nodes that there are now.
                ((ObjectNode) job)
                        .remove(List.of("size"))
                        .withObject("/options")
                        .remove("account");
            }
            if (job.path("phase").asText().equals("SUSPENDED")) {
                // A pause that goes on lasts until the question.
                job.at("/times/pauses").forEach(pause -> ((ObjectNode) pause).remove("until"));
            }
            // These follow from the time, and from the nodes' silence.
            assertAmong(((ObjectNode) job).remove(List.of("priority", "reason", "message")), queue);
        }

        JsonNode history =
                ask(new GatewayCall.History(JobFilter.ALL, null, null, true)).path("records");
        List<JsonNode> ended = read(release, "history.json")
                .path("records")
                .valueStream()
                .filter(record -> !isLive(record.path("job")))
                .toList();
        assertThat(ended)
                .extracting(record -> record.at("/job/phase").asText())
                .contains("COMPLETED", "FAILED", "TIMEOUT", "CANCELLED");
        ended.forEach(record -> assertAmong(record, history));

        JsonNode curve = read(release, "curve.json");
        assertThat(curve.at("/series/columns")).isNotEmpty();
        assertKept(
                curve.path("series"),
                ask(new GatewayCall.ReadJobSeries(new JobId(curve.at("/job/id").asLong())))
                        .path("series"));
        assertThat(submit(login).value())
                .isGreaterThan(queue.valueStream()
                        .mapToLong(job -> job.path("id").asLong())
                        .max()
                        .orElseThrow());
        assertThat(failures).isEmpty();
    }

    private static JobId submit(TestAgent from) {
        return from.relay(ROOT, new GatewayCall.Submit(newKey(), submission(Map.of("hold", "true"))))
                .id();
    }

    private <T extends HasMetadata> void replaceAll(Class<T> kind, JsonNode stored) {
        api.client.resources(kind).inAnyNamespace().list().getItems().stream()
                .filter(own ->
                        kind != ConfigMap.class || own.getMetadata().getName().equals("karve-counters"))
                .forEach(own -> api.client.resource(own).delete());
        assertThat(stored).isNotEmpty();
        for (JsonNode json : stored) {
            T resource = KUBERNETES.unmarshal(json.toString(), kind);
            assertKept(json, KUBERNETES.convertValue(resource, JsonNode.class));
            resource.getMetadata().setResourceVersion(null);
            resource.setMetadata(api.client.resource(resource).create().getMetadata());
            if (json.has("status")) {
                api.client.resource(resource).updateStatus();
            }
        }
    }

    private static boolean isLive(JsonNode job) {
        return Phase.LIVE.contains(Phase.valueOf(job.path("phase").asText()));
    }

    private JsonNode ask(GatewayCall<?> call) throws IOException {
        return JSON.readTree(Codec.json().encode(login.relay(ROOT, call)));
    }

    private static JsonNode read(File release, String file) throws IOException {
        return JSON.readTree(new File(release, file));
    }

    private static void assertAmong(JsonNode released, JsonNode all) {
        List<String> key = keyOf(released);
        assertThat(all)
                .as("job %s", key)
                .filteredOn(one -> keyOf(one).equals(key))
                .singleElement()
                .satisfies(same -> assertKept(released, same));
    }

    private static List<String> keyOf(JsonNode one) {
        JsonNode job = one.has("job") ? one.get("job") : one;
        return Stream.of("/id", "/restarts", "/options/array")
                .map(path -> job.at(path).asText())
                .toList();
    }

    /** A later release may add to it. */
    private static void assertKept(JsonNode released, JsonNode now) {
        assertThat(valuesOf(now)).containsAllEntriesOf(valuesOf(released));
    }

    private static Map<String, Object> valuesOf(JsonNode json) {
        var values = new TreeMap<String, Object>();
        try (var parser = json.traverse()) {
            while (parser.nextToken() != null) {
                if (parser.currentToken().isScalarValue()) {
                    values.put(
                            parser.getParsingContext().pathAsPointer().toString(),
                            parser.currentToken().isNumeric()
                                    ? parser.getDecimalValue().stripTrailingZeros()
                                    : parser.getText());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }
}
