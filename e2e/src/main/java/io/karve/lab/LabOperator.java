package io.karve.lab;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One replica of the operator as a process, with the credentials and so the rights that the chart gives its pod. */
record LabOperator(Layout lab, Settings settings, ControlPlane plane, Release release, int replica) {
    private static final int PROBE_MILLIS = 2000;

    Daemon daemon() {
        return new Daemon(lab, replica == 1 ? "operator" : "operator-" + replica);
    }

    void launch() throws IOException, InterruptedException {
        plane.writeKubeconfig(kubeconfig(), release.operatorToken());
        relaunch();
    }

    private Path kubeconfig() {
        return lab.secret("operator.kubeconfig");
    }

    /** With the token that it had, so the API server need not be up. */
    void relaunch() throws IOException {
        Settings.Ports ports = settings.portsOf(replica);
        var variables = new HashMap<>(Map.of(
                "KUBECONFIG", kubeconfig().toString(),
                "KARVE_NAMESPACE", Release.NAMESPACE,
                "KARVE_JOBS_NAMESPACE", Release.JOBS_NAMESPACE,
                "KARVE_POD_NAME", daemon().name(),
                "KARVE_REPLICAS", Integer.toString(settings.replicas()),
                "KARVE_BIND_ADDRESS", "127.0.0.1",
                "KARVE_GATEWAY_PORT", Integer.toString(ports.gateway()),
                "KARVE_AGENT_PORT", Integer.toString(ports.agents()),
                "QUARKUS_HTTP_HOST", "127.0.0.1",
                "QUARKUS_HTTP_PORT", Integer.toString(ports.health())));
        variables.putAll(
                settings.isReplicated()
                        ? new LabPostgres(lab, settings).operatorVariables()
                        : Map.of("KARVE_DATA_DIR", lab.secret("accounting").toString()));
        daemon().start(
                        List.of(
                                Programs.java(),
                                "-XX:+UseSerialGC",
                                "-Xmx1g",
                                "@" + lab.programs().resolve("operator/jvm.options"),
                                "-jar",
                                new Programs(lab).operatorJar().toString()),
                        variables);
    }

    void awaitReady() throws IOException, InterruptedException {
        daemon().await(() -> isReady(settings.portsOf(replica)));
        Files.writeString(lab.secret("karve-ca.crt"), release.authority());
    }

    /** The API server looks at a failed APIService again only after a growing pause, or when the resource changes. */
    void awaitAggregated() throws IOException, InterruptedException {
        daemon().await(() -> {
            if (plane.kubectl("get", "--raw=/apis/gateway.karve.io/v1").succeeded()) {
                return true;
            }
            plane.kubectl("annotate", "--overwrite", Release.API_SERVICE, "karve.io/lab-nudged=" + System.nanoTime());
            return false;
        });
    }

    static boolean isReady(Settings.Ports ports) {
        try {
            var probe = (HttpURLConnection) URI.create("http://127.0.0.1:" + ports.health() + "/q/health/ready")
                    .toURL()
                    .openConnection();
            probe.setReadTimeout(PROBE_MILLIS);
            probe.getInputStream().close();
            return true;
        } catch (IOException notReady) {
            return false;
        }
    }
}
