package io.karve.protocol.web;

import com.fasterxml.jackson.core.JacksonException;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Vocabulary;
import java.io.IOException;
import java.util.function.Function;

/** The gateway as the page sees it: a call is a POST of its JSON to {@code /api/NAME}. */
public final class WebCalls {
    public static final String PREFIX = "/api/";

    /** Another site's page can send this header only with a consent that no server of the dashboard gives. */
    public static final String KEY_HEADER = "Karve-Key";

    public static final int LARGEST_BODY = 8 << 20;

    private static final Vocabulary CALLS = new Vocabulary(GatewayCall.class);

    private WebCalls() {}

    public static Answer call(String path, byte[] body, Function<GatewayCall<?>, Object> gateway) {
        try {
            return Answer.json(200, gateway.apply(read(path.substring(PREFIX.length()), body)));
        } catch (CallException e) {
            return Answer.failure(e);
        }
    }

    /** The page or one of its files. */
    public static Answer file(String path, Function<GatewayCall.ReadAsset, GatewayCall.Asset> assets) {
        try {
            var asset = assets.apply(new GatewayCall.ReadAsset(path.equals("/") ? "index.html" : path.substring(1)));
            return Answer.of(200, asset.type(), asset.bytes());
        } catch (CallException e) {
            return Answer.text(Answer.failure(e).status(), e.getMessage());
        }
    }

    public static CallException tooLarge() {
        return new CallException(
                CallException.Kind.INVALID, "a call may have at most " + (LARGEST_BODY >> 20) + " MiB");
    }

    private static GatewayCall<?> read(String name, byte[] body) {
        var type = CALLS.find(name)
                .orElseThrow(() -> new CallException(
                        CallException.Kind.NOT_FOUND,
                        "there is no call " + name + "; is the command older than the cluster?"));
        if (body.length > LARGEST_BODY) {
            throw tooLarge();
        }
        try {
            return (GatewayCall<?>) Codec.json().decode(body, type);
        } catch (IOException | InvalidInputException e) {
            String cause = e instanceof JacksonException malformed ? malformed.getOriginalMessage() : e.getMessage();
            throw new CallException(CallException.Kind.INVALID, "the call cannot be read: " + cause);
        }
    }
}
