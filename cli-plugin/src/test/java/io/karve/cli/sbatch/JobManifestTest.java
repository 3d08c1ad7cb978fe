package io.karve.cli.sbatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobManifestTest {
    @ParameterizedTest
    @CsvSource({
        "-w ./hosts, only the command sbatch can read the nodes from a file",
        "-x ./hosts, only the command sbatch can read the nodes from a file",
        "--test-only, --test-only needs a command to submit the script"
    })
    void printsNoJobThatTheOperatorWouldRefuse(String directive, String complaint) throws IOException {
        var terminal = new Terminal(new Site());
        terminal.write("./hosts", "n1\n".getBytes(UTF_8));
        terminal.write("job.sh", ("#!/bin/sh\n#SBATCH " + directive + "\ntrue\n").getBytes(UTF_8));
        assertThatThrownBy(() -> terminal.run(new Sbatch(), "--dry-run", "job.sh"))
                .hasMessageStartingWith("job.sh line 2: " + complaint);
    }
}
