package io.karve.operator.hook;

import io.karve.crds.cluster.CompletionHook;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.accounting.Posts;
import io.karve.operator.outbox.Courier;
import io.karve.operator.secrets.SiteSecret;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The hook's server. Redirects are not followed, so the token goes to no other. */
final class Receiver implements Courier, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final SiteSecret secret;
    private final Supplier<Optional<CompletionHook>> settings;
    /** Made for the first post, since it has threads. */
    private @Nullable HttpClient http;

    Receiver(SiteSecret secret, Supplier<Optional<CompletionHook>> settings) {
        this.secret = secret;
        this.settings = settings;
    }

    @Override
    public boolean hasServer() {
        return settings.get().isPresent();
    }

    @Override
    public CompletableFuture<Optional<Failure>> send(Posts.Post post) {
        CompletionHook hook = settings.get().orElseThrow();
        var request = HttpRequest.newBuilder(URI.create(hook.url()))
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", post.key())
                .POST(HttpRequest.BodyPublishers.ofString(post.body()));
        if (Boolean.TRUE.equals(hook.token())) {
            request.header("Authorization", "Bearer " + token());
        }
        return http().sendAsync(request.build(), HttpResponse.BodyHandlers.discarding())
                .orTimeout(PATIENCE.multipliedBy(2).toSeconds(), TimeUnit.SECONDS)
                .handle((reply, failure) -> failure != null
                        ? failed(String.valueOf(Objects.requireNonNullElse(failure.getCause(), failure)))
                        : reply.statusCode() / 100 == 2
                                ? Optional.empty()
                                : failed("it answered " + reply.statusCode()));
    }

    private static Optional<Failure> failed(String why) {
        return Optional.of(new Failure(Fault.SERVER, why));
    }

    private String token() {
        String token = secret.text("token").strip();
        // The HTTP client would refuse it too, but quote it as it did.
        if (!token.matches("[ -~]+")) {
            throw new InvalidInputException(secret + " needs a key token with one line of ASCII");
        }
        return token;
    }

    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(PATIENCE)
                    .build();
        }
        return http;
    }

    @Override
    public synchronized void close() {
        if (http != null) {
            http.shutdownNow();
        }
    }
}
