package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Whom the operator believes, with real tokens and certificates. */
class TrustTest extends LabTest {
    private static final String AGENT_TOKEN = "kubectl create token -n karve-system karve-agent --audience=karve.io ";

    /** A whoami over TLS to a port, from someone who says in headers that they are an admin. */
    private static String forgedCall(Shell sh, String port, String header, String tlsOptions) {
        return sh.run("""
                printf '%%s\\r\\n' 'POST /apis/gateway.karve.io/v1/namespaces/default/whoami HTTP/1.1' 'Host: karve' 'Connection: close' \\
                  'X-Remote-User: admin' 'X-Remote-Group: system:masters' "%s" 'Content-Length: 4' '' '{}' |
                  timeout 30 openssl s_client -quiet -connect 127.0.0.1:%s %s
                """.formatted(header, port, tlsOptions)).out();
    }

    static void assertOnlyTheApiServerNamesCallers(Shell sh) {
        String port = sh.out("kubectl get apiservice v1.gateway.karve.io -o jsonpath='{.spec.service.port}'");
        sh.out(
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=front-proxy -keyout own.key -out own.crt");
        Function<Object, String> showing =
                name -> forgedCall(sh, port, "Accept: */*", "-cert " + name + ".crt -key " + name + ".key");

        assertThat(forgedCall(sh, port, "Accept: */*", "")).startsWith("HTTP/1.1 401");
        assertThat(showing.apply("own")).doesNotContain("HTTP/1.1 200");
        assertThat(showing.apply(sh.lab().labDir().resolve("private/front-proxy")))
                .startsWith("HTTP/1.1 200")
                .contains("\"admin\":true");
    }

    @Test
    void aDirectCallWithForgedIdentityHeadersIsRefused() {
        assertOnlyTheApiServerNamesCallers(sh);
    }

    @Test
    void theApiServerReplacesForgedIdentityHeaders() {
        sh.out(
                "kubectl create serviceaccount forger; kubectl create rolebinding forger --clusterrole=karve-user --serviceaccount=default:forger");
        try {
            String port = sh.out("kubectl config view -o jsonpath='{..server}' | cut -d: -f3");
            Shell.await(
                    "its role",
                    () -> forgedCall(sh, port, "Authorization: Bearer $(kubectl create token forger)", ""),
                    reply -> reply.contains("\"admin\":false"));
        } finally {
            sh.out("kubectl delete serviceaccount/forger rolebinding/forger");
        }
    }

    /** An agent reads its token for each stream, and its stream ends with its keeper. */
    private void presentOnN4(String tokenCommand, boolean connected, String expected) {
        String log = lab.labDir().resolve("log/agent-n4.log").toString();
        String lines = sh.out("wc -l <" + log);
        sh.out(tokenCommand + " >token; cp token " + lab.labDir().resolve("private/n4.token"));
        if (connected) {
            lab.dev("kill keeper-n4").orFail();
        }
        Shell.await(expected, () -> sh.out("tail -n +$((" + lines + " + 1)) " + log), said -> said.contains(expected));
    }

    @Test
    void anAgentsTokenSpeaksForItsOwnNodeOnlyAndAnyOtherTokenForNone() {
        String boundTo = "--bound-object-kind=Pod --bound-object-name=";
        sh.out("""
                cp %s original
                echo '{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "elsewhere"}}' | kubectl create -f -
                for account in karve-agent karve-operator; do
                  kubectl run -n karve-system $account-elsewhere --image=none \\
                    --overrides='{"spec": {"nodeName": "elsewhere", "serviceAccountName": "'$account'"}}'
                done""".formatted(lab.labDir().resolve("private/n4.token")));
        try {
            presentOnN4(
                    "kubectl create token -n karve-system karve-agent " + boundTo + "karve-agent-n4",
                    true,
                    "not a valid one for the audience karve.io");
            presentOnN4(
                    AGENT_TOKEN.replace("karve-agent", "karve-operator") + boundTo + "karve-operator-elsewhere",
                    false,
                    "the token is of system:serviceaccount:karve-system:karve-operator");
            presentOnN4(AGENT_TOKEN, false, "the token names no node");
            presentOnN4(AGENT_TOKEN + boundTo + "karve-agent-elsewhere", false, "registered as elsewhere");

            assertThat(sh.out("sinfo -hN -n n4 -o %t")).endsWith("*");
            assertThat(sh.run("KARVE_SOCKET=" + lab.labDir().resolve("nodes/n4/agent.sock") + " sbatch --wrap true")
                            .err())
                    .contains("has no job on the compute node elsewhere");
        } finally {
            presentOnN4("cat original", true, "registered as n4");
            sh.out(
                    "kubectl delete --ignore-not-found --force -n karve-system pod/karve-{agent,operator}-elsewhere {k,}node/elsewhere");
            sh.awaitOutput("sinfo -hN -n n4 -o %t", "idle");
        }
    }

    @Test
    void aUserInOneNamespaceCannotActOnAnothersJobs() {
        needsRoot();
        String tenants = sh.out("kubectl get cluster karve -o jsonpath='{.spec.tenants}'");
        try {
            Map.of("alpha", TestLab.USER, "beta", TestLab.OTHER_USER)
                    .forEach((namespace, user) -> sh.out("""
                    kubectl create namespace %1$s
                    kubectl -n %1$s create serviceaccount member
                    kubectl -n %1$s create rolebinding member --clusterrole=karve-user --serviceaccount=%1$s:member
                    kubectl patch cluster karve --type json -p '[{"op":"add","path":"/spec/tenants/-","value":{"namespace":"%1$s","user":"%2$s"}}]'
                    cp $KUBECONFIG %1$s; export KUBECONFIG=%1$s
                    kubectl config set-credentials lab --token=$(kubectl -n %1$s create token member)
                    kubectl config set-context --current --namespace=%1$s""".formatted(namespace, user)));
            sh.write(
                    "job.yaml",
                    "---\n{apiVersion: karve.io/v1, kind: Job, metadata: {name: theirs}, spec: {script: 'echo secret; sleep 999'}}");
            String id = sh.out("""
                    export KUBECONFIG=alpha; kubectl apply -f job.yaml >&2
                    kubectl wait --for=jsonpath='{.status.phase}'=Running kjob/theirs >&2
                    kubectl get kjob/theirs -o jsonpath='{.status.jobId}'""");

            for (String action : List.of(
                    "karve scancel ID",
                    "karve scontrol hold ID",
                    "karve scontrol requeue ID",
                    "karve logs ID",
                    "karve scontrol write batch_script ID -",
                    "-n alpha get kjob theirs -o yaml",
                    "-n alpha delete kjob theirs",
                    "create -f - --raw /apis/gateway.karve.io/v1/namespaces/alpha/readscript <<<'{\"id\": ID}'")) {
                Ran refused = sh.run("KUBECONFIG=beta kubectl " + action.replace("ID", id));
                assertThat(refused.err()).as(action).containsPattern("permission denied|Forbidden");
                assertThat(refused.out()).as(action).isEmpty();
            }

            assertThat(sh.out("squeue -h -o %T -j " + id)).isEqualTo("RUNNING");
            sh.out("KUBECONFIG=alpha kubectl karve scancel " + id);
            assertThat(sh.awaitEnd(id)).startsWith("CANCELLED");
        } finally {
            sh.out(
                    "kubectl -n alpha delete kjobs --all; kubectl patch cluster karve --type merge -p '{\"spec\":{\"tenants\":"
                            + tenants + "}}'");
        }
    }
}
