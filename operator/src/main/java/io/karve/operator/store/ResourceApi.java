package io.karve.operator.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.NodeRange;
import io.karve.operator.election.Tenure;
import io.karve.operator.meters.Meters;
import java.io.ByteArrayInputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The requests that every job costs. They send and ask for metadata and status only, where the client's own calls would
 * carry the script and environment both ways.
 */
public final class ResourceApi {
    private static final String METADATA_ONLY =
            "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1, application/json";
    private static final int TIMEOUT_SECONDS = 10;
    /** etcd takes 1.5 MiB, and the rest must stay free for the status. */
    private static final int LARGEST_JOB = 1 << 20;

    private static final int NODES_BESIDE_LARGEST_JOB = 2000;

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Metadata(
            @Nullable String namespace,
            String name,
            String uid,
            String resourceVersion,
            @Nullable String creationTimestamp) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Stored(Metadata metadata) {}

    record StatusUpdate(String apiVersion, String kind, Metadata metadata, Object status) {}

    private final KubernetesClient client;
    private final Tenure tenure;

    public ResourceApi(KubernetesClient client, Tenure tenure) {
        this.client = client;
        this.tenure = tenure;
    }

    /** An array leaves half for the status of its tasks, and a job that may be wide for its shares. */
    public void requireRoom(HasMetadata job, JobRequest request) {
        int most = request.array().isPresent() || mayBeWide(request) ? LARGEST_JOB / 2 : LARGEST_JOB;
        int bytes = client.getKubernetesSerialization().asJson(job).getBytes(UTF_8).length;
        if (bytes > most) {
            throw new InvalidInputException("the job takes " + (bytes >> 10)
                    + " KiB with its script, arguments and environment, and the limit is " + (most >> 10)
                    + " KiB; keep data in files");
        }
    }

    private static boolean mayBeWide(JobRequest request) {
        int units = Math.max(
                request.get(Field.TASKS).orElse(1),
                request.get(Field.GPUS).map(GpuRequest::count).orElse(1));
        int named =
                request.get(Field.NODE_LIST).map(list -> list.names().size()).orElse(1);
        return request.get(Field.NODES).map(NodeRange::max).orElse(Math.max(units, named)) > NODES_BESIDE_LARGEST_JOB;
    }

    /** About how much its maker has put into the resource. */
    public int bytesOf(CustomResource<?, ?> resource) {
        var parts = List.of(
                resource.getSpec(),
                resource.getMetadata().getLabels(),
                resource.getMetadata().getAnnotations());
        return client.getKubernetesSerialization().asJson(parts).getBytes(UTF_8).length;
    }

    /** Returns the resource as stored: this one, with its metadata filled in, or the one that had its name. */
    public <R extends HasMetadata> R createOrGet(R resource) {
        var ref = Ref.of(resource);
        var reply = send("POST", ref.collection(), resource);
        if (reply.isEmpty()) {
            return client.resource(resource).require();
        }
        var stored = metadata(reply.get());
        resource.getMetadata().setUid(stored.uid());
        resource.getMetadata().setResourceVersion(stored.resourceVersion());
        resource.getMetadata().setCreationTimestamp(stored.creationTimestamp());
        resource.getMetadata().setGeneration(1L);
        return resource;
    }

    /** Returns the new resource version, or nothing if the resource has changed or gone. */
    Optional<String> putStatus(Ref ref, String version, Object status) {
        var metadata = new Metadata(ref.namespace(), ref.name(), ref.uid(), version, null);
        return send("PUT", ref.path() + "/status", new StatusUpdate(ref.apiVersion(), ref.kind(), metadata, status))
                .map(reply -> metadata(reply).resourceVersion());
    }

    /** Nothing if that incarnation is gone. */
    Optional<String> currentVersion(Ref ref) {
        return send("GET", ref.path(), null)
                .map(this::metadata)
                .filter(found -> found.uid().equals(ref.uid()))
                .map(Metadata::resourceVersion);
    }

    /** Spares another resource of the same name. */
    public void delete(Ref ref) {
        send("DELETE", ref.path(), Map.of("preconditions", Map.of("uid", ref.uid())));
    }

    private Metadata metadata(byte[] reply) {
        return client.getKubernetesSerialization()
                .unmarshal(new ByteArrayInputStream(reply), Stored.class)
                .metadata();
    }

    private Optional<byte[]> send(String method, String path, @Nullable Object body) {
        var http = client.getHttpClient();
        var request = http.newHttpRequestBuilder()
                .uri(URLUtils.join(client.getMasterUrl().toString(), path))
                .header("Accept", METADATA_ONLY)
                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        if (body != null) {
            request.method(
                    method,
                    "application/json",
                    client.getKubernetesSerialization().asJson(body));
        }
        HttpResponse<byte[]> response;
        long began = System.nanoTime();
        try {
            tenure.require();
            // The request's own timeout ends with the reply's headers.
            response = http.sendAsync(request.build(), byte[].class)
                    .orTimeout(4L * TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            Meters.request(method, began, false);
            throw new KubernetesClientException(method + " " + path + " failed: " + e.getCause(), e);
        }
        boolean stale = response.code() == HttpURLConnection.HTTP_NOT_FOUND
                || response.code() == HttpURLConnection.HTTP_CONFLICT;
        Meters.request(method, began, stale || response.isSuccessful());
        if (stale) {
            return Optional.empty();
        }
        if (!response.isSuccessful()) {
            throw new KubernetesClientException(
                    method + " " + path + " was refused: " + new String(response.body(), UTF_8), response.code(), null);
        }
        return Optional.of(response.body());
    }
}
