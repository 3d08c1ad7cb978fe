package io.karve.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.eclipse.microprofile.config.Config;

/** Gives Quarkus the operator. Its health port opens only once the start has returned, so ready means restored. */
@Singleton
final class Wiring {
    @Produces
    @Singleton
    ControlPlane controlPlane(KubernetesClient client, Vertx vertx, Config config) {
        String address = config.getValue("karve.bind-address", String.class);
        var options = new Options(
                config.getValue("karve.namespace", String.class),
                config.getValue("karve.jobs-namespace", String.class),
                Path.of(config.getValue("karve.data-dir", String.class)),
                new InetSocketAddress(address, config.getValue("karve.gateway-port", Integer.class)),
                new InetSocketAddress(address, config.getValue("karve.agent-port", Integer.class)));
        return new ControlPlane(client, vertx, options, why -> {
            System.getLogger(Wiring.class.getName()).log(Level.ERROR, "stopping: " + why);
            Quarkus.asyncExit(1);
        });
    }

    /** In place of the extension's own, whose registration drops the setting that shows reconcilers a deletion. */
    @Produces
    @Singleton
    Operator operator(ControlPlane plane) {
        return plane.watches();
    }

    void start(@Observes StartupEvent event, ControlPlane plane) throws IOException {
        plane.start();
    }

    void stop(@Observes ShutdownEvent event, ControlPlane plane) throws IOException {
        plane.close();
    }
}
