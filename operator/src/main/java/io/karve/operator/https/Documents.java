package io.karve.operator.https;

import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Message;
import io.vertx.core.json.JsonObject;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The JSON that Kubernetes expects of an aggregated API, besides the calls' own. */
final class Documents {
    private static final String GROUP = "gateway.karve.io";
    private static final String VERSION = "v1";

    private Documents() {}

    /** By path. The OpenAPI documents are empty, since calls are not resources that kubectl could validate. */
    static Map<String, String> discovery(Collection<Class<? extends Message>> calls) {
        var version = JsonObject.of("groupVersion", GROUP + "/" + VERSION, "version", VERSION);
        var group = ofKind("APIGroup")
                .put("name", GROUP)
                .put("versions", List.of(version))
                .put("preferredVersion", version);
        var resources = calls.stream()
                .map(call -> JsonObject.of(
                        "name",
                        GatewayCall.resource(call),
                        "singularName",
                        "",
                        "namespaced",
                        true,
                        "kind",
                        call.getSimpleName(),
                        "verbs",
                        List.of("create")))
                .toList();
        return Map.of(
                "/apis",
                ofKind("APIGroupList").put("groups", List.of(group)).encode(),
                "/apis/" + GROUP,
                group.encode(),
                GatewayCall.API,
                ofKind("APIResourceList")
                        .put("groupVersion", GROUP + "/" + VERSION)
                        .put("resources", resources)
                        .encode(),
                "/openapi/v2",
                JsonObject.of(
                                "swagger",
                                "2.0",
                                "info",
                                JsonObject.of("title", GROUP, "version", VERSION),
                                "paths",
                                Map.of())
                        .encode(),
                "/openapi/v3",
                JsonObject.of("paths", Map.of()).encode());
    }

    static String failure(int code, String reason, String message) {
        return ofKind("Status")
                .put("metadata", Map.of())
                .put("status", "Failure")
                .put("reason", reason)
                .put("message", message)
                .put("code", code)
                .encode();
    }

    private static JsonObject ofKind(String kind) {
        return JsonObject.of("kind", kind, "apiVersion", "v1");
    }
}
