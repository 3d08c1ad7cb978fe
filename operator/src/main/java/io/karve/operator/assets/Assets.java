package io.karve.operator.assets;

import io.karve.jobspec.value.Bytes;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives out what the build of {@code dashboard/} has put in the jar. */
public final class Assets {
    private static final Pattern NAME = Pattern.compile("[a-z]+\\.([a-z]+)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "txt", "text/plain; charset=utf-8");

    private Assets() {}

    public static GatewayCall.Asset read(GatewayCall.ReadAsset call) {
        Matcher name = NAME.matcher(call.name());
        String type = name.matches() ? TYPES.get(name.group(1)) : null;
        try (var file = type == null ? null : Assets.class.getResourceAsStream("/dashboard/" + call.name())) {
            if (type == null || file == null) {
                throw new CallException(CallException.Kind.NOT_FOUND, "the dashboard has no such file");
            }
            return new GatewayCall.Asset(type, new Bytes(file.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
