package io.karve.node.keeper;

import static io.karve.node.keeper.TestKeeper.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RecentGroupsTest {
    private static final String WHO_AM_I =
            "grep -E '^(Uid|Gid|Groups|Cap(Inh|Prm|Eff|Amb)):' /proc/self/status | xargs";
    private static final String NO_CAPABILITIES =
            " CapInh: 0000000000000000 CapPrm: 0000000000000000 CapEff: 0000000000000000 CapAmb: 0000000000000000\n";
    private static final String ADA = "Uid: 41001 41001 41001 41001 Gid: 41001 41001 41001 41001 Groups: 41001";

    @Test
    void aLaunchThatDoesNotAskForItsGroupsIsTheSameUser() throws IOException, InterruptedException {
        try (var keeper = new TestKeeper()) {
            keeper.wrapper = List.of("setpriv", "--inh-caps=+chown", "--ambient-caps=+chown");
            keeper.start();
            assertThat(keeper.job(WHO_AM_I).run()).isEqualTo(ADA + " 41100" + NO_CAPABILITIES);

            keeper.inItsNamespace("mount --bind /bin/false $(command -v setpriv)");
            eventually(() -> {
                TestJob job = keeper.job(WHO_AM_I);
                job.start().end();
                return job.read("out").equals(ADA + " 41100" + NO_CAPABILITIES);
            });
        }
    }

    @Test
    @Tag("accept")
    void aUserWhoKeepsLaunchingLosesAGroupWithinSeconds() throws IOException {
        try (var keeper = new TestKeeper().start()) {
            keeper.job("sleep 0.5").run();
            Files.writeString(keeper.root.resolve("group"), "root:x:0:\nada:x:41001:\n");
            eventually(() -> keeper.job(WHO_AM_I).run().equals(ADA + NO_CAPABILITIES));
        }
    }
}
