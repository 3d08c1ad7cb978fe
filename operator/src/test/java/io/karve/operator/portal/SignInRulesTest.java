package io.karve.operator.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.operator.identity.KubernetesUser;
import io.karve.operator.identity.Policy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SignInRulesTest {
    private static final Claims BY_MAIL = new Claims("email", "", "groups", "");
    private static final KubernetesUser ADA = new KubernetesUser("ada@example.org", List.of("physics"));

    private Instant now = Instant.EPOCH;

    private Seal<KubernetesUser> seal(String name) {
        return new Seal<>(
                name,
                KubernetesUser.class,
                Duration.ofHours(1),
                purpose -> Arrays.copyOf(purpose.getBytes(UTF_8), 32),
                () -> now);
    }

    private static String valueOf(String header) {
        return header.substring(header.indexOf('=') + 1, header.indexOf(';'));
    }

    @Test
    void cookieIsGoodOnAnyReplicaUntilItsEnd() {
        String cookie = valueOf(seal("session").cookie(ADA));

        assertThat(seal("session").open(cookie)).contains(ADA);
        now = now.plus(Duration.ofHours(1));
        assertThat(seal("session").open(cookie)).isEmpty();
    }

    @Test
    void cookieThatIsChangedOrHasAnotherPurposeIsNone() {
        String cookie = valueOf(seal("session").cookie(ADA));
        int inside = cookie.lastIndexOf('.') - 10;

        assertThat(seal("sign-in").open(cookie)).isEmpty();
        assertThat(List.of(
                        "",
                        "a.b.c.d.e",
                        "e30....",
                        cookie.substring(0, cookie.indexOf('.')) + "....",
                        cookie.substring(0, cookie.indexOf('.')) + "..a.b.c",
                        "bnVsbA....",
                        "eyJhbGciOiJub25lIn0.e30.",
                        cookie.substring(0, inside)
                                + (cookie.charAt(inside) == 'A' ? 'B' : 'A')
                                + cookie.substring(inside + 1)))
                .allSatisfy(forged -> assertThat(seal("session").open(forged)).isEmpty());
    }

    @Test
    void providerCannotSpeakForKubernetesOwnNames() {
        assertThat(BY_MAIL.userOf(Map.of("email", ADA.name(), "groups", List.of("system:masters", "physics"))))
                .isEqualTo(ADA);
        assertThatThrownBy(() -> BY_MAIL.userOf(Map.of("email", "system:admin")))
                .hasMessageContaining("Kubernetes' own");
    }

    @Test
    void addressThatIsMissingOrUnverifiedNamesNobody() {
        assertThatThrownBy(() -> BY_MAIL.userOf(Map.of("sub", "1"))).hasMessageContaining("no claim email");
        assertThatThrownBy(() -> BY_MAIL.userOf(Map.of("email", ADA.name(), "email_verified", false)))
                .hasMessageContaining("not verified");
    }

    @Test
    void prefixesGoBeforeTheNameAndASingleGroup() {
        assertThat(new Claims("sub", "sso:", "role", "sso:").userOf(Map.of("sub", "ada", "role", "hpc")))
                .isEqualTo(new KubernetesUser("sso:ada", List.of("sso:hpc")));
    }

    @Test
    void personWhoIsNotInTheClusterGetsNoTenantsUser() {
        var policy = new Policy(
                Map.of("default", "ada"), Map.of(), new Policy.Admins(Set.of(), Set.of(), Set.of()), Set.of(), 1000);

        assertThatThrownBy(() -> policy.bySignIn(ADA, _ -> null))
                .hasMessageContainingAll(ADA.name(), "users in the Cluster");
    }

    @Test
    void addressesWithoutTlsAreRefused() {
        assertThatThrownBy(() -> new PortalSettings(
                        URI.create("https://hpc.example.org"),
                        URI.create("http://sso.example.org"),
                        "id",
                        "secret",
                        "",
                        BY_MAIL))
                .hasMessageContainingAll("KARVE_OIDC_ISSUER", "use https");
    }
}
