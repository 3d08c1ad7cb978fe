package io.karve.protocol.web;

import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Codec;
import java.util.HashMap;
import java.util.Map;

/** An HTTP response. */
public record Answer(int status, Map<String, String> headers, Bytes body) {
    /** The page loads only its own files, and no text that it holds can become markup or code. */
    private static final Map<String, String> ALWAYS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none';"
                    + " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-store");

    public static Answer of(int status, String type, Bytes body) {
        return new Answer(status, ALWAYS, body).with("Content-Type", type);
    }

    public static Answer text(int status, String text) {
        return of(status, "text/plain; charset=utf-8", Bytes.of(text + "\n"));
    }

    public static Answer json(int status, Object value) {
        return of(status, "application/json", new Bytes(Codec.json().encode(value)));
    }

    public static Answer failure(CallException failure) {
        int status = switch (failure.kind()) {
            case INVALID -> 422;
            case NOT_FOUND -> 404;
            case FORBIDDEN -> 403;
            case UNAVAILABLE -> 503;
            case INTERNAL -> 500;
        };
        return json(status, failure.problem());
    }

    /** The scheme tells the page how its reader can come by what is missing. */
    public static Answer unauthorized(String scheme, String message) {
        return json(401, new CallException.Problem(CallException.Kind.FORBIDDEN, message))
                .with("WWW-Authenticate", scheme);
    }

    public Answer with(String header, String value) {
        var all = new HashMap<>(headers);
        all.put(header, value);
        return new Answer(status, all, body);
    }
}
