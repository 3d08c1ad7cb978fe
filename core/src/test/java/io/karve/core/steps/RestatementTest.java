package io.karve.core.steps;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestatementTest {
    private static final JobRequest JOB = request("-n 4 --mem=4G --gres=gpu:v100:2 -A lab -C ib --exclusive");

    private static JobRequest request(String flags) {
        var srun = JobCommand.srun();
        return srun.request(srun.parser().parse(List.of(flags.split(" ", -1))));
    }

    private static void check(String flags) {
        var allocation = new Allocation(
                List.of(new Share("n1", "boot", IndexSet.parse("0-3"), 4, new Memory(4096), IndexSet.of(0, 1), 4)));
        JobRequest step = request(flags);
        new Restatement(JOB, "main", allocation).check(step);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mem=4096",
                "--mem=0",
                "--mem-per-cpu=1G",
                "--gres=gpu:2",
                "--gpus-per-node=V100:2",
                "-p main",
                "-A lab",
                "-C ib",
                "--exclusive",
                "--hint=nomultithread"
            })
    void whatTheJobHasIsMet(String flags) {
        assertThatCode(() -> check(flags)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "--gres=gpu:a100:2,--gres=gpu:a100:2,which are of model v100",
        "-p gpu,--partition=gpu,runs in main",
        "-A other,--account=other,the job's is lab",
        "--qos=high,--qos=high,the job has none",
        "--reservation=class,--reservation=class,the job has none",
        "-C zen,--constraint=zen,the job's is ib"
    })
    void anythingElseIsRefusedByName(String flags, String option, String reason) {
        assertThatThrownBy(() -> check(flags)).hasMessageStartingWith(option).hasMessageContaining(reason);
    }
}
