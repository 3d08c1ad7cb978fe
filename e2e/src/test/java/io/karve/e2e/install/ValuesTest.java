package io.karve.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart makes of values, where no cluster is needed to tell. */
class ValuesTest {
    private static Ran render(String values) throws Exception {
        return Ran.of(
                "helm",
                "template",
                "karve",
                Layout.checkout().resolve("charts/karve").toString(),
                "--namespace=karve-system",
                "--set=" + values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            operator.replicas=2                                       | set postgresql.secret
            postgresql.moveFromSqlite=true                            | needs postgresql.secret
            operator.replica=2                                        | 'replica'
            operator.storage.node=n1,operator.storage.className=fast  | set one of them
            tenants.Physics=ada                                       | Physics
            tenants.physics=ada,cluster.create=false                  | put them in your own
            cluster.spec.tenants[0].user=ada                          | tenants.NAMESPACE=USER
            jobsNamespace=karve-system                                | must not be the release's namespace
            dashboard.host=hpc.example.org                            | must sign in
            dashboard.oidc.issuer=http://sso.example.org              | issuer
            agent.programsDir=/                                       | programsDir
            """)
    void badValuesAreRefusedByName(String values, String words) throws Exception {
        Ran refused = render(values);

        assertThat(refused.succeeded()).isFalse();
        assertThat(refused.err()).contains(words);
    }

    @Test
    void dashboardHasAnIngressOnlyWithAHost() throws Exception {
        assertThat(render("tenants.a=ada").orFail()).doesNotContain("karve-dashboard", "KARVE_OIDC");
        assertThat(render(
                                "dashboard.host=hpc.example.org,dashboard.oidc.issuer=https://sso.example.org,dashboard.oidc.clientId=karve,dashboard.oidc.secret=sso")
                        .orFail())
                .contains(
                        "kind: Ingress",
                        "{name: KARVE_DASHBOARD_URL, value: \"https://hpc.example.org\"}",
                        "{name: KARVE_OIDC_CLIENT_ID, value: \"karve\"}",
                        "{name: KARVE_OIDC_USERNAME_CLAIM, value: \"email\"}",
                        "{name: \"sso\", key: \"clientSecret\"}");
    }

    @Test
    void nothingIsRandom() throws Exception {
        assertThat(render("tenants.a=ada").orFail())
                .isEqualTo(render("tenants.a=ada").orFail());
    }

    @Test
    void everyPodCanComeFromAPrivateRegistry() throws Exception {
        String rendered = render("image.prefix=my/hpc,image.pullSecrets[0].name=key,operator.storage.node=n1")
                .orFail();

        assertThat(rendered.lines().filter(line -> line.matches(" *(image|guardImage): .*")))
                .hasSize(7)
                .allMatch(line -> line.contains("my/hpc/karve-"));
        assertThat(Stream.of(rendered.split("(?m)^---$", -1))
                        .filter(document -> document.matches("(?s).*\n *(image|guardImage): .*")))
                .allMatch(document -> document.matches("(?s).*PullSecrets:\\s*[^\n]*key.*"));
    }

    @Test
    void replicasOnPostgresqlHaveNoVolumeAndABudget() throws Exception {
        assertThat(render("operator.replicas=3,postgresql.secret=db,postgresql.urlKey=jdbc-uri")
                        .orFail())
                .contains("kind: PodDisruptionBudget", "{name: \"db\", key: \"jdbc-uri\"}")
                .doesNotContain("karve-data");
    }

    @Test
    void aMoveToPostgresqlKeepsTheVolumeAndStopsTheOldOperatorFirst() throws Exception {
        assertThat(render("postgresql.secret=db,postgresql.moveFromSqlite=true").orFail())
                .contains(
                        "kind: PersistentVolumeClaim",
                        "claimName: karve-data",
                        "KARVE_MOVE_FROM",
                        "KARVE_DATABASE_URL",
                        "type: Recreate");
    }

    @Test
    void alertsUseOnlyDocumentedMetrics() throws Exception {
        String rendered = render("monitoring.alerts=true").orFail();
        List<String> metrics = Pattern.compile("\\b(karve_\\w+?)(_sum|_count)?\\b")
                .matcher(rendered.substring(rendered.indexOf("kind: PrometheusRule"))
                        .split("(?m)^---$", 2)[0])
                .results()
                .map(found -> "`" + found.group(1) + "`")
                .toList();

        assertThat(metrics).isNotEmpty();
        assertThat(Files.readString(Layout.checkout().resolve("docs/reference/metrics.md")))
                .contains(metrics);
    }
}
