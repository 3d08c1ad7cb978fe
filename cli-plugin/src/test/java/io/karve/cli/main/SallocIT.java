package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SallocIT {
    @Test
    void runsItsProgramUnderTheHomeFolderThatATildeNames(@TempDir Path folder) throws Exception {
        var shell = new Shell(folder);
        try (var _ = new StandInAgent(shell.socket(), (call, _) -> CannedReplies.to(call))) {
            assertThat(shell.run("mkdir -p home/work; HOME=$PWD/home salloc -Q --chdir=~/work pwd")
                            .out())
                    .endsWith("/home/work\n");
        }
    }
}
