package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DaskTest extends ClientTest {
    @ParameterizedTest
    @ValueSource(strings = {"slurm", "pbs", "lsf", "sge"})
    void workersRunAsJobsOfTheRightSizeAndEndWithTheCluster(String kind) {
        String output = withTools("python dask_sum.py " + kind + " lo");

        assertThat(after("sum", output)).isEqualTo("500000500000");
        awaitEmptyQueue();
        List<String> ids = Stream.of(after("jobs", output).split(" "))
                .map(id -> id.replaceAll("\\..*", ""))
                .toList();
        assertThat(ids).hasSize(2).doesNotHaveDuplicates();
        for (String id : ids) {
            // Dask rounds 2 GiB up to thousands of kilobytes for LSF.
            assertThat(sh.out("sacct -XnP --units=M -o jobname,user,nnodes,alloccpus,reqmem,timelimit,state -j " + id))
                    .matches("dask-worker\\|%s\\|1\\|2\\|%s\\|00:20:00\\|(CANCELLED|COMPLETED).*"
                            .formatted(sh.user(), kind.equals("lsf") ? "2098M" : "2048M"));
            assertThat(sh.out("cat logs/*" + id + "*")).contains("Registered to:");
        }
    }
}
