package io.karve.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What shows the API server who is calling. The certificate and key are PEM. The names are an ExecCredential's. */
record Credentials(
        @Nullable String token,
        @Nullable String clientCertificateData,
        @Nullable String clientKeyData) {
    static Credentials of(Context context, Environment environment) throws IOException, InterruptedException {
        Section user = context.user();
        user.text("as").ifPresent(other -> {
            throw new InvalidInputException("acting as another user (as: " + other
                    + ") is not supported; use a context with that user's own credentials");
        });
        Optional<Path> tokenFile = user.path("tokenFile");
        var written = new Credentials(
                tokenFile.isPresent()
                        ? Files.readString(tokenFile.get())
                        : token(user).orElse(null),
                pem(user, "client-certificate"),
                pem(user, "client-key"));
        Optional<Section> plugin = user.section("exec");
        return written.isEmpty() && plugin.isPresent()
                ? ExecPlugin.ask(plugin.get(), context.cluster(), environment)
                : written;
    }

    /** An auth provider's is the one that kubectl last stored. */
    private static Optional<String> token(Section user) {
        return user.text("token")
                .or(() -> user.section("auth-provider")
                        .flatMap(provider -> provider.section("config"))
                        .flatMap(config -> config.text("id-token").or(() -> config.text("access-token"))));
    }

    private static @Nullable String pem(Section user, String name) throws IOException {
        return user.content(name).map(bytes -> new String(bytes, UTF_8)).orElse(null);
    }

    boolean isEmpty() {
        return (token == null || token.isBlank()) && (clientCertificateData == null || clientCertificateData.isBlank());
    }
}
