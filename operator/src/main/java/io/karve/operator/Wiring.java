package io.karve.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.operator.accounting.Database;
import io.karve.operator.accounting.Postgres;
import io.karve.operator.accounting.Sqlite;
import io.karve.operator.election.Replica;
import io.karve.operator.portal.Claims;
import io.karve.operator.portal.PortalSettings;
import io.karve.operator.secrets.SiteSecret;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;

/** Gives Quarkus the operator. Its health port opens only once the start has returned, so ready means serving. */
@Singleton
final class Wiring {
    private static final int LONGEST_STOP_SECONDS = 15;

    @Produces
    @Singleton
    Succession succession(KubernetesClient client, Vertx vertx, Config config) {
        Thread.ofPlatform().name("karve-rehearsal").daemon().start(new Rehearsal(client)::basics);
        return new Succession(client, vertx, options(config), why -> {
            System.getLogger(Wiring.class.getName()).log(Level.ERROR, "stopping: " + why);
            Quarkus.asyncExit(1);
            // A clean stop waits for the start, the API server and the database, any of which may hang.
            CompletableFuture.delayedExecutor(LONGEST_STOP_SECONDS, TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> Runtime.getRuntime().halt(1));
        });
    }

    private static Options options(Config config) {
        Function<String, String> text = name -> config.getValue("karve." + name, String.class);
        Function<String, Integer> number = name -> config.getValue("karve." + name, Integer.class);
        Function<String, Optional<String>> optional = name -> config.getOptionalValue("karve." + name, String.class);
        Function<String, Optional<String>> secret = name -> optional.apply(name).map(SiteSecret::asTyped);
        Database database = secret.apply("database-url")
                .<Database>map(url -> new Postgres(
                        url,
                        secret.apply("database-user").orElse(null),
                        secret.apply("database-password").orElse(null),
                        optional.apply("move-from")
                                .map(dir -> new Sqlite(Path.of(dir)))
                                .orElse(null)))
                .orElseGet(() -> new Sqlite(Path.of(text.apply("data-dir"))));
        var self = new Replica(
                text.apply("pod-name"),
                text.apply("pod-ip"),
                number.apply("gateway-port"),
                number.apply("agent-port"),
                number.apply("dashboard-port"));
        return new Options(
                text.apply("namespace"),
                text.apply("jobs-namespace"),
                database,
                text.apply("bind-address"),
                self,
                number.apply("replicas"),
                optional.apply("dashboard-url")
                        .map(url -> portal(URI.create(url), config))
                        .orElse(null));
    }

    private static PortalSettings portal(URI url, Config config) {
        Function<String, String> text = name -> config.getValue("karve.oidc-" + name, String.class);
        Function<String, String> optional = name ->
                config.getOptionalValue("karve.oidc-" + name, String.class).orElse("");
        return new PortalSettings(
                url,
                URI.create(text.apply("issuer")),
                text.apply("client-id"),
                SiteSecret.asTyped(text.apply("client-secret")),
                optional.apply("scopes"),
                new Claims(
                        text.apply("username-claim"),
                        optional.apply("username-prefix"),
                        optional.apply("groups-claim"),
                        optional.apply("groups-prefix")));
    }

    void start(@Observes StartupEvent event, Succession succession) throws IOException {
        succession.start();
    }

    void stop(@Observes ShutdownEvent event, Succession succession) throws IOException {
        succession.close();
    }
}
