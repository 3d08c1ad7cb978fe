package io.karve.lab;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The operator as a process, with the credentials and so the rights that the chart gives its pod. */
record LabOperator(Layout lab, Settings settings, ControlPlane plane, Release release) {
    Daemon daemon() {
        return new Daemon(lab, "operator");
    }

    void launch() throws IOException, InterruptedException {
        Path kubeconfig = lab.secret("operator.kubeconfig");
        plane.writeKubeconfig(kubeconfig, release.operatorToken());
        daemon().start(
                        List.of(
                                Programs.java(),
                                "-XX:+UseSerialGC",
                                "-Xmx1g",
                                "--enable-native-access=ALL-UNNAMED",
                                "-jar",
                                new Programs(lab).operatorJar().toString()),
                        Map.of(
                                "KUBECONFIG", kubeconfig.toString(),
                                "KARVE_NAMESPACE", Release.NAMESPACE,
                                "KARVE_JOBS_NAMESPACE", Release.JOBS_NAMESPACE,
                                "KARVE_DATA_DIR",
                                        Files.createDirectories(lab.secret("accounting"))
                                                .toString(),
                                "KARVE_BIND_ADDRESS", "127.0.0.1",
                                "KARVE_GATEWAY_PORT", Integer.toString(settings.gatewayPort()),
                                "KARVE_AGENT_PORT", Integer.toString(settings.agentsPort()),
                                "QUARKUS_HTTP_HOST", "127.0.0.1",
                                "QUARKUS_HTTP_PORT", Integer.toString(settings.healthPort())));
    }

    void awaitReady() throws IOException, InterruptedException {
        daemon().await(this::isReady);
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

    private boolean isReady() {
        try {
            var probe = (HttpURLConnection) URI.create("http://127.0.0.1:" + settings.healthPort() + "/q/health/ready")
                    .toURL()
                    .openConnection();
            return probe.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notListening) {
            return false;
        }
    }
}
