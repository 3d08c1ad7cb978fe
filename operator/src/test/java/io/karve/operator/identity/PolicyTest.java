package io.karve.operator.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.job.Owner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    private static final Owner ADA = new Owner("ada", 1001, 100, "users");
    private static final Owner BOSS = new Owner("boss", 1003, 100, "users");
    private static final Policy POLICY = new Policy(
            Map.of("lab", "ada", "office", "boss"),
            Map.of("boss@example.org", "boss"),
            new Policy.Admins(Set.of("boss"), Set.of("ops@example.org"), Set.of("hpc-admins")),
            Set.of("backup"),
            1000);

    private static Caller calling(String name, String group, String namespace) {
        return POLICY.byKubeconfig(
                new KubernetesUser(name, List.of(group)), namespace, Map.of("ada", ADA, "boss", BOSS)::get);
    }

    @Test
    void onlyATenantsNamespaceLendsItsPullSecrets() {
        assertThat(calling("carol", "staff", "lab").tenant()).isEqualTo("lab");
        assertThat(calling("carol", "system:masters", "kube-system").tenant()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "carol, staff, lab, ada, false",
        "carol, staff, office, boss, false",
        "boss, staff, lab, ada, false",
        "boss@example.org, staff, lab, boss, true",
        "boss@example.org, staff, elsewhere, boss, true",
        "ops@example.org, staff, lab, ada, true",
        "carol, hpc-admins, elsewhere, , true",
        "carol, system:masters, elsewhere, , true"
    })
    void aKubernetesUserIsTheirOwnUnixUserOrTheTenant(
            String name, String group, String namespace, String user, boolean admin) {
        Caller caller = calling(name, group, namespace);
        assertThat(caller.unixUser().get().map(Owner::name)).isEqualTo(Optional.ofNullable(user));
        assertThat(caller.admin()).isEqualTo(admin);
    }

    @Test
    void outsideATenantOnlyAdminsAreServedAndTheyRunNothing() {
        assertThatThrownBy(() -> calling("carol", "staff", "elsewhere")).hasMessageContaining("not a tenant");
        assertThatThrownBy(calling("carol", "hpc-admins", "elsewhere")::requireUnixUser)
                .hasMessageContaining("no Unix user");
    }

    @Test
    void aUserReachesOnlyTheirOwnJobsAndAnAdminAll() {
        assertThat(POLICY.onLoginNode(ADA).reach()).accepts(ADA).rejects(BOSS, new Owner("ada", 2001, 100, "users"));
        assertThat(POLICY.onLoginNode(BOSS).reach()).accepts(ADA, BOSS);
    }

    @Test
    void aComputeNodeCannotChooseAUsersNameOrGroup() {
        Caller caller = Policy.onComputeNode("n2", new Owner("boss", ADA.uid(), 0, "root"), List.of(BOSS, ADA));
        assertThat(caller.requireUnixUser()).isEqualTo(ADA);
        assertThat(caller.admin()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"root, 0", "daemon, 999", "nfsnobody, 65534", "nobody, 60001", "minus, 4294967295", "minus, -1"})
    void systemUsersRunNoJobsUnlessListed(String name, long uid) {
        assertThatThrownBy(() -> POLICY.requireMayRunJobs(new Owner(name, uid, 0, "g")))
                .hasMessageContaining("allowedSystemUsers");
        POLICY.requireMayRunJobs(new Owner("backup", 34, 34, "backup"));
    }
}
