package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.value.JobId;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.launch.RegistryLogins.Login;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PullSecretsTest extends Rig {
    private static final String IMAGE = "registry.example.org/team/solver:1";

    private void secret(String name, String user) {
        String file = "{\"auths\": {\"registry.example.org\": {\"username\": \"%s\", \"password\": \"hunter2\"}}}"
                .formatted(user);
        api.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: %s, namespace: lab}
                type: kubernetes.io/dockerconfigjson
                data: {.dockerconfigjson: %s}
                """.formatted(name, Base64.getEncoder().encodeToString(file.getBytes(UTF_8))));
    }

    @Test
    void onlyAJobsNodeGetsOnlyTheLoginsThatItsNamespacesPodsWould() {
        secret("pull", "team");
        secret("other", "stranger");
        api.apply("""
                apiVersion: v1
                kind: ServiceAccount
                metadata: {name: default, namespace: lab}
                imagePullSecrets: [{name: gone}, {name: pull}]
                """);
        applyJob("lab", "private", "{script: id, nodeList: n1, image: '" + IMAGE + "'}");
        var ask = new ToOperator.FindLogins(new JobId(1), IMAGE);
        assertThat(n1.awaitStart(ask.job()).launch().options()).containsEntry("image", IMAGE);
        JobId fromLoginNode = submit(ADA, Map.of("nodeList", "n2", "image", IMAGE));
        n2.awaitStart(fromLoginNode);

        assertThat(n1.link.call(ask).logins()).containsExactly(new Login("team", "hunter2", ""));
        assertThat(n1.link.call(ask).toString()).contains("Secrets: gone").doesNotContain("hunter2");
        assertThatThrownBy(() -> n2.link.call(ask)).hasMessage("job 1 does not run on n2");
        assertThat(n2.link.call(new ToOperator.FindLogins(fromLoginNode, IMAGE)).logins())
                .isEmpty();
    }
}
