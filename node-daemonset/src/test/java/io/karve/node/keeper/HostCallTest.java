package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.value.Bytes;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostCallTest {
    private TestKeeper keeper;

    @BeforeEach
    void findKeeper() throws IOException {
        keeper = TestKeeper.shared();
    }

    @Test
    void usersAreFoundByNameOrUid() {
        assertThat(keeper.link.call(new HostCall.FindUser("ada"))).isEqualTo(TestKeeper.ADA);
        assertThat(keeper.link.call(new HostCall.FindUser("41002"))).isEqualTo(TestKeeper.BOB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"eve", "", "--help", "ada; id", "41003", "4294967296"})
    void anythingElseIsNoUser(String name) {
        assertRefused(new HostCall.FindUser(name), CallException.Kind.NOT_FOUND);
    }

    @Test
    void filesAreReadInPiecesAndOnlyWithTheUsersRights() throws IOException {
        TestJob job = keeper.job("head -c 1048576 /dev/zero; echo end");
        job.limits = new ProcessLimits(077, -1);
        job.run();
        String folder = job.folder.toString();
        assertThat(keeper.link
                        .call(new HostCall.ReadFile(TestKeeper.ADA, folder, "out", 0))
                        .bytes()
                        .length())
                .isEqualTo(1 << 20);
        assertThat(keeper.link
                        .call(new HostCall.ReadFile(TestKeeper.ADA, folder, "out", 1 << 20))
                        .bytes()
                        .text())
                .isEqualTo("end\n");
        assertThat(keeper.link
                        .call(new HostCall.ReadFile(TestKeeper.ADA, folder, "out", 1 << 21))
                        .bytes())
                .isEqualTo(Bytes.EMPTY);
        assertRefused(new HostCall.ReadFile(TestKeeper.BOB, folder, "out", 0), CallException.Kind.FORBIDDEN);
        assertRefused(new HostCall.ReadFile(TestKeeper.ADA, folder, "/dev/zero", 0), CallException.Kind.FORBIDDEN);
        assertRefused(new HostCall.ReadFile(TestKeeper.ADA, "~", "none", 0), CallException.Kind.NOT_FOUND);
    }

    @Test
    void otherUsersCanReachNeitherScriptsNorJournalsNorTheSocket() throws IOException {
        TestJob ada = keeper.job("echo $0 >path; sleep 999").start();
        TestJob bob = keeper.job("cd " + keeper.state + "; [ ! -r " + ada.awaitLine("path")
                + " -a ! -r scripts -a ! -x attempts -a ! -w keeper.sock -a ! -r keeper.log ]");
        bob.owner = TestKeeper.BOB;
        bob.output = "/dev/null";
        bob.error = "/dev/null";
        bob.run();
        ada.stop().end();
    }

    private void assertRefused(Call<?> call, CallException.Kind kind) {
        assertThatThrownBy(() -> keeper.link.call(call))
                .isInstanceOfSatisfying(
                        CallException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
