package io.karve.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A real etcd and kube-apiserver, with RBAC and the aggregation layer on. */
record ControlPlane(Layout lab, Settings settings) {
    /** Sockets in the private folder, since whoever can write to etcd can run jobs as anyone. */
    private static final String ETCD = "unix://etcd.sock:1";

    private static final String ETCD_PEER = "unix://etcd.sock:2";

    Daemon etcd() {
        return new Daemon(lab, "etcd");
    }

    Daemon apiServer() {
        return new Daemon(lab, "apiserver");
    }

    void start() throws IOException, InterruptedException {
        if (!Files.exists(lab.secret("tokens.csv"))) {
            makeCredentials();
        }
        writeKubeconfig(
                lab.kubeconfig(), Files.readString(lab.secret("tokens.csv")).split(",", 2)[0]);
        launchEtcd();
        etcd().await(() -> Files.exists(lab.secret("etcd.sock:1")));
        launchApiServer();
        apiServer()
                .await(() -> kubectl("get", "--raw=/readyz").succeeded()
                        && kubectl("get", "--raw=/api/v1/namespaces/default").succeeded());
    }

    void launchEtcd() throws IOException {
        if (!etcd().isRunning()) {
            // One that was killed has left its sockets, and the next would not bind them.
            Files.deleteIfExists(lab.secret("etcd.sock:1"));
            Files.deleteIfExists(lab.secret("etcd.sock:2"));
        }
        etcd().start(
                        List.of(
                                "etcd",
                                "--data-dir=" + lab.secret("etcd"),
                                "--listen-client-urls=" + ETCD,
                                "--advertise-client-urls=" + ETCD,
                                "--listen-peer-urls=" + ETCD_PEER,
                                "--initial-advertise-peer-urls=" + ETCD_PEER,
                                "--initial-cluster=default=" + ETCD_PEER,
                                "--heartbeat-interval=20",
                                "--election-timeout=100"),
                        Map.of());
    }

    void launchApiServer() throws IOException {
        apiServer().start(apiServerCommand(), Map.of());
    }

    private List<String> apiServerCommand() {
        return List.of(
                "kube-apiserver",
                "--etcd-servers=" + ETCD,
                "--bind-address=127.0.0.1",
                "--secure-port=" + settings.apiServerPort(),
                // It would want a default route for an address, and its reconciler refuses a loopback one.
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--cert-dir=" + lab.secrets(),
                "--tls-cert-file=apiserver.crt",
                "--tls-private-key-file=apiserver.key",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--allow-privileged",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
                "--requestheader-client-ca-file=front-proxy-ca.crt",
                "--requestheader-allowed-names=front-proxy",
                "--requestheader-username-headers=X-Remote-User",
                "--requestheader-group-headers=X-Remote-Group",
                "--requestheader-extra-headers-prefix=X-Remote-Extra-",
                "--proxy-client-cert-file=front-proxy.crt",
                "--proxy-client-key-file=front-proxy.key",
                "--shutdown-watch-termination-grace-period=1s");
    }

    private void makeCredentials() throws IOException, InterruptedException {
        certify("apiserver", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost");
        certify("front-proxy-ca");
        certify(
                "front-proxy",
                "-CA",
                "front-proxy-ca.crt",
                "-CAkey",
                "front-proxy-ca.key",
                "-addext",
                "basicConstraints=CA:FALSE",
                "-addext",
                "extendedKeyUsage=clientAuth");
        openssl(List.of("ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", "accounts.key"));
        var token = new byte[16];
        new SecureRandom().nextBytes(token);
        Files.writeString(lab.secret("tokens.csv"), HexFormat.of().formatHex(token) + ",admin,admin,system:masters\n");
    }

    private void certify(String name, String... options) throws IOException, InterruptedException {
        var words = new ArrayList<>(List.of(
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-nodes",
                "-days",
                "3650",
                "-subj",
                "/CN=" + name,
                "-keyout",
                name + ".key",
                "-out",
                name + ".crt"));
        words.addAll(List.of(options));
        openssl(words);
    }

    private void openssl(List<String> words) throws IOException, InterruptedException {
        var command = new ProcessBuilder("openssl").directory(lab.secrets().toFile());
        command.command().addAll(words);
        Ran.of(command, "").orFail();
    }

    void writeKubeconfig(Path file, String token) throws IOException {
        Path draft = Files.createTempFile(lab.secrets(), "kubeconfig", null);
        Files.writeString(draft, """
                apiVersion: v1
                kind: Config
                clusters: [{name: lab, cluster: {server: "https://127.0.0.1:%d", certificate-authority-data: %s}}]
                users: [{name: lab, user: {token: "%s"}}]
                contexts: [{name: lab, context: {cluster: lab, user: lab, namespace: default}}]
                current-context: lab
                """.formatted(
                        settings.apiServerPort(),
                        Base64.getEncoder().encodeToString(Files.readAllBytes(lab.secret("apiserver.crt"))),
                        token));
        Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
    }

    Ran kubectl(String... words) throws IOException, InterruptedException {
        return feedKubectl("", words);
    }

    Ran feedKubectl(String input, String... words) throws IOException, InterruptedException {
        var command = new ProcessBuilder("kubectl");
        command.command().addAll(List.of(words));
        command.environment().put("KUBECONFIG", lab.kubeconfig().toString());
        command.environment().put("KUBECACHEDIR", lab.secret("kubectl").toString());
        return Ran.of(command, input);
    }
}
