package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.karve.cli.main.Shell.Result;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** sbatch against a stand-in API server, over real TLS. */
class KubeconfigIT {
    private record Request(String path, String who, GatewayCall.Submit call) {}

    private record Failure(int status, String body) {}

    @TempDir
    static Path folder;

    private static Shell shell;

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Failure> failures = new LinkedBlockingQueue<>();
    private HttpsServer server;

    @BeforeAll
    static void makeCertificates() throws Exception {
        shell = new Shell(folder);
        assertThat(shell.run("""
                set -e
                openssl req -x509 -newkey rsa:2048 -nodes -keyout rsa.key -out rsa.crt -subj /CN=rsa -addext subjectAltName=IP:127.0.0.1
                openssl ecparam -name prime256v1 -genkey -out ec.key
                openssl req -x509 -key ec.key -out ec.crt -subj /CN=ec
                cat rsa.crt ec.crt > both.crt
                cat ec.crt ec.key > joined.pem
                openssl rsa -traditional -in rsa.key -out pkcs1.key
                echo filed > token
                printf '\\xef\\xbb\\xbf{\\r\\n\\t"current-context": "file",\\r\\n\\t"users": null\\r\\n}\\r\\n' > first.json
                printf 'users:\\n- user: {token: "hush\\n' > broken
                cat > plugin <<'END'
                #!/bin/sh
                case $1$KUBERNETES_EXEC_INFO in -word*ExecCredential*'"server":"https:'*) SECRET=$SECRET-told ;; esac
                echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"'$SECRET${JDK_JAVA_OPTIONS:-}'"}}'
                END
                chmod +x plugin
                """).code()).isZero();
    }

    @BeforeEach
    void serve() throws Exception {
        var tls = SSLContext.getInstance("TLS");
        tls.init(
                SSLUtils.keyManagers(
                        null, folder + "/rsa.crt", null, folder + "/rsa.key", "RSA", "changeit", null, null),
                SSLUtils.trustManagers(null, folder + "/both.crt", false, null, null),
                null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::answer);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = tls.getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        server.start();
        Files.createDirectories(folder.resolve(".kube"));
        Files.writeString(folder.resolve(".kube/config"), """
                apiVersion: v1
                kind: Config
                current-context: token
                clusters:
                - {name: lab, cluster: {server: "%1$s", certificate-authority: ../rsa.crt}}
                - {name: tunnelled, cluster: {server: "%3$s", certificate-authority: ../rsa.crt, tls-server-name: 127.0.0.1}}
                - {name: misnamed, cluster: {server: "%1$s", certificate-authority: ../rsa.crt, tls-server-name: other.example}}
                - {name: unnamed, cluster: {server: "%3$s", certificate-authority: ../rsa.crt}}
                - {name: public, cluster: {server: "%1$s"}}
                - {name: unchecked, cluster: {server: "%3$s", insecure-skip-tls-verify: true}}
                - {name: impostor, cluster: {server: "%1$s", certificate-authority: ../ec.crt}}
                users:
                - {name: token, user: {token: abc}}
                - {name: file, user: {tokenFile: ../token}}
                - {name: failing, user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: /bin/false}}}
                - {name: other, user: {token: abc, as: ada}}
                - {name: rsa, user: {client-certificate: ../rsa.crt, client-key: ../rsa.key}}
                - {name: ec, user: {client-certificate: ../ec.crt, client-key: ../ec.key}}
                - {name: exec, user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: "%2$s/plugin"}}}
                - name: relative
                  user:
                    exec: {command: ../plugin, args: [-word], env: [{name: SECRET, value: set}], provideClusterInfo: true}
                - {name: absent, user: {exec: {command: no-such-plugin, installHint: ask ada}}}
                - {name: oidc, user: {auth-provider: {name: oidc, config: {id-token: stored}}}}
                - {name: pkcs1, user: {client-certificate: ../rsa.crt, client-key: ../pkcs1.key}}
                - {name: joined, user: {client-certificate: ../joined.pem, client-key: ../joined.pem}}
                contexts:
                - {name: joined, context: {cluster: lab, user: joined}}
                - {name: token, context: {cluster: lab, user: token, namespace: physics}}
                - {name: file, context: {cluster: lab, user: file}}
                - {name: failing, context: {cluster: lab, user: failing}}
                - {name: stray, context: {cluster: gone, user: token}}
                - {name: other, context: {cluster: lab, user: other}}
                - {name: rsa, context: {cluster: lab, user: rsa}}
                - {name: ec, context: {cluster: lab, user: ec}}
                - {name: exec, context: {cluster: lab, user: exec}}
                - {name: tunnelled, context: {cluster: tunnelled, user: token}}
                - {name: misnamed, context: {cluster: misnamed, user: token}}
                - {name: unnamed, context: {cluster: unnamed, user: token}}
                - {name: public, context: {cluster: public, user: token}}
                - {name: unchecked, context: {cluster: unchecked, user: token}}
                - {name: relative, context: {cluster: lab, user: relative}}
                - {name: absent, context: {cluster: lab, user: absent}}
                - {name: oidc, context: {cluster: lab, user: oidc}}
                - {name: pkcs1, context: {cluster: lab, user: pkcs1}}
                - {name: impostor, context: {cluster: impostor, user: token}}
                """.formatted(
                        "https://127.0.0.1:" + server.getAddress().getPort(),
                        folder,
                        "https://localhost:" + server.getAddress().getPort()));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            var call = Codec.json().decode(exchange.getRequestBody().readAllBytes(), GatewayCall.Submit.class);
            requests.add(new Request(exchange.getRequestURI().getPath(), who((HttpsExchange) exchange), call));
            Failure failure = failures.poll();
            byte[] body = failure == null
                    ? Codec.json().encode(new GatewayCall.Submitted(new JobId(7), List.of()))
                    : failure.body().getBytes(UTF_8);
            exchange.getResponseHeaders().add("Retry-After", "2");
            exchange.sendResponseHeaders(failure == null ? 200 : failure.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static String who(HttpsExchange exchange) {
        try {
            return exchange.getSSLSession().getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException e) {
            return exchange.getRequestHeaders().getFirst("Authorization");
        }
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "kubectl-sbatch,Bearer abc,physics",
        "env -u KARVE_SOCKET sbatch --kubeconfig .kube/config --namespace=bio,Bearer abc,bio",
        "kubectl-sbatch --context=tunnelled,Bearer abc,default",
        "kubectl-sbatch --context=file,Bearer filed,default",
        "kubectl-karve --context rsa sbatch,CN=rsa,default",
        "kubectl-karve -n bio sbatch --context=ec,CN=ec,bio",
        "kubectl-sbatch --context=unchecked,Bearer abc,default",
        "kubectl-sbatch --context=relative,Bearer set-told,default",
        "kubectl-sbatch --context=oidc,Bearer stored,default",
        "kubectl-sbatch --context=pkcs1,CN=rsa,default",
        "kubectl-sbatch --context=joined,CN=ec,default",
        "KUBECONFIG=missing:first.json:.kube/config kubectl-sbatch,Bearer filed,default",
        "SECRET=xyz JDK_JAVA_OPTIONS=-Xmine karve --context exec sbatch,Bearer xyz-Xmine,default"
    })
    void usesTheKubeconfigsCredentialsAndExportsNothing(String command, String who, String namespace) throws Exception {
        assertThat(shell.run(command + " --parsable -D work --wrap true")).isEqualTo(new Result(0, "7\n", ""));

        Request request = requests.getFirst();
        assertThat(request.who()).isEqualTo(who);
        assertThat(request.path()).isEqualTo("/apis/gateway.karve.io/v1/namespaces/" + namespace + "/submit");
        Submission submission = request.call().submission();
        assertThat(submission.batch().environment()).isEqualTo(Environment.EMPTY);
        assertThat(submission.batch().loginEnvironment()).isTrue();
        assertThat(submission.dir()).isNull();
        assertThat(submission.options()).containsEntry("workingDir", "~/work");
    }

    @Test
    void expiredCredentialsAreNamedAtOnce() throws Exception {
        failures.add(new Failure(401, "{}"));

        assertThat(shell.run("kubectl-sbatch --wrap true").err()).contains("log in again");
        assertThat(requests).hasSize(1);
    }

    @Test
    void waitsAsLongAsABusyApiServerAsks() throws Exception {
        failures.add(new Failure(429, "too many requests"));
        long began = System.nanoTime();

        assertThat(shell.run("kubectl-sbatch --parsable --wrap true").out()).isEqualTo("7\n");
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(2));
    }

    @Test
    void retriesWhileTheGatewayIsAwayThenPrintsItsRefusal() throws Exception {
        failures.add(new Failure(503, "service unavailable"));
        failures.add(new Failure(422, "{\"kind\":\"Status\",\"message\":\"too big\"}"));

        assertThat(shell.run("kubectl-sbatch --wrap true")).isEqualTo(new Result(1, "", "sbatch: too big\n"));
        assertThat(requests).hasSize(2).containsOnly(requests.getFirst());
    }

    @ParameterizedTest
    @CsvSource({
        "--context=missing,no context named missing",
        "--kubeconfig=missing,none with a current context",
        "--context=failing,/bin/false gave no credentials",
        "--context=stray,lacks the cluster",
        "--context=other,(as: ada) is not supported",
        "--context=misnamed,other.example",
        "--context=unnamed,its certificate is not for localhost",
        "--context=public,PKIX",
        "--context=absent,no-such-plugin cannot be run; ask ada",
        "--kubeconfig=broken,broken line 3",
        "--context=impostor,PKIX"
    })
    void sendsNothingToAClusterThatWasNotMeant(String option, String complaint) throws Exception {
        Result result = shell.run("kubectl-sbatch " + option + " --wrap true");

        assertThat(result.code()).isEqualTo(1);
        assertThat(result.err()).contains(complaint).doesNotContain("hush").hasLineCount(1);
        assertThat(requests).isEmpty();
    }
}
