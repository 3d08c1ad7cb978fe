package io.karve.e2e.resources;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart's roles, asked of the API server's authorizer, and its workloads as far as an API server can judge them. */
class ChartTest {
    private final Shell sh = TestLab.shared().shell();

    private static final String OPERATOR = "system:serviceaccount:karve-system:karve-operator";
    private static final String AGENT = "system:serviceaccount:karve-system:karve-agent";

    @BeforeAll
    static void bindRoles() {
        TestLab.shared().shell().out("""
                kubectl create rolebinding researcher --clusterrole=karve-user --user=researcher
                kubectl create clusterrolebinding site-admin --clusterrole=karve-admin --user=site-admin
                """);
    }

    private boolean may(String user, String action) {
        String answer =
                sh.run("kubectl auth can-i --as=" + user + " " + action).out().strip();
        assertThat(answer).isIn("yes", "no");
        return answer.equals("yes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            researcher | true  | create jobs.karve.io
            researcher | true  | delete jobs.karve.io
            researcher | true  | create cronjobs.karve.io
            researcher | false | create cronjobs.karve.io -n karve-jobs
            researcher | false | update jobs.karve.io --subresource=status
            researcher | false | get jobs.karve.io -n karve-jobs
            researcher | false | create jobs.karve.io -n karve-jobs
            researcher | false | patch clusters.karve.io -A
            researcher | false | patch nodes.karve.io -A
            researcher | false | get secrets
            site-admin | true  | patch clusters.karve.io -A
            site-admin | true  | list jobs.karve.io -n karve-jobs
            site-admin | false | update jobs.karve.io --subresource=status
            site-admin | false | get secret/karve-ca -n karve-system
            """)
    void peopleGetWhatTheirRoleSays(String user, boolean allowed, String action) {
        assertThat(may(user, action)).isEqualTo(allowed);
    }

    @Test
    void aUserReachesTheGatewayOnlyInTheirOwnNamespace() {
        String call =
                "echo {} | kubectl create --as=researcher -f - --raw /apis/gateway.karve.io/v1/namespaces/%s/whoami";

        assertThat(sh.out(call.formatted("default"))).contains(sh.user());
        assertThat(sh.run(call.formatted("karve-jobs")).err()).contains("cannot create resource \"whoami\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "get secrets -n default",
                "list secrets -n karve-system",
                "update secret/other -n karve-system",
                "update lease/other -n karve-system",
                "get configmap/other -n karve-system",
                "create pods -n default",
                "delete pods -n default",
                "create pods --subresource=exec -n karve-system",
                "delete poddisruptionbudgets -n default",
                "create cronjobs.karve.io -n default",
                "patch jobs.karve.io -n karve-jobs",
                "delete nodes -A",
                "patch clusters.karve.io -A",
                "patch partitions.karve.io -A",
                "patch nodes.karve.io -A",
                "patch apiservices/v1.apps -A",
                "create rolebindings -n default",
                "update customresourcedefinitions -A"
            })
    void theOperatorMayNot(String action) {
        assertThat(may(OPERATOR, action)).isFalse();
    }

    @Test
    void anAgentMayDoNoMoreThanAnyServiceAccount() {
        String list = "kubectl auth can-i --list -n karve-system --as=%s | sort";

        assertThat(sh.out(list.formatted(AGENT)))
                .isEqualTo(sh.out(list.formatted("system:serviceaccount:karve-system:unbound")));
    }

    @Test
    void noRoleIsAggregatedIntoViewOrEdit() {
        assertThat(sh.out("kubectl get clusterroles -l app.kubernetes.io/name=karve --show-labels"))
                .contains("karve-user", "karve-admin")
                .doesNotContain("aggregate-to");
    }

    @Test
    void theWorkloadsAreValidAndTheOperatorsPodIsRestricted() {
        String render = "helm template karve " + Layout.checkout().resolve("charts/karve")
                + " -n restricted --set image.prefix=my/hpc -s templates/%s";
        String check = " | kubectl create --dry-run=server --validate=strict -o yaml -f -";
        sh.out(
                "kubectl create namespace restricted; kubectl label namespace restricted pod-security.kubernetes.io/warn=restricted");

        assertThat(sh.out(render.formatted("operator.yaml") + check + " --warnings-as-errors"))
                .contains("image: my/hpc/karve-operator:");
        Ran agent = sh.run(render.formatted("agent.yaml") + check);
        assertThat(agent.orFail()).contains("audience: karve.io");
        assertThat(agent.err()).contains("would violate PodSecurity");
    }
}
