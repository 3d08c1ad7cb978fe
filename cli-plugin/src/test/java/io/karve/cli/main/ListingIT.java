package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that list and change things, as built and started, over a real socket. */
class ListingIT {
    private final Site site = new Site();
    private Shell shell;
    private StandInAgent agent;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        shell = new Shell(folder);
        agent = new StandInAgent(shell.socket(), (call, _) -> site.call((GatewayCall<?>) call));
    }

    @AfterEach
    void stop() throws IOException {
        agent.close();
    }

    @Test
    void eachAnswersToItsNameAndPrintsTimesInTheCallersZone() throws Exception {
        assertThat(shell.run("""
                export TZ=Asia/Tokyo
                squeue -hj6 -o '%i %V'
                sinfo -hpshort -o %N
                sacct -XnPb -j3
                scancel 6
                scontrol show job 99 || echo $?
                KARVE_SOCKET=missing scontrol show hostnames 'n[1-2]'
                """))
                .isEqualTo(new Shell.Result(
                        0,
                        "6 2027-01-02T18:23:53\nn[1-2]\n3|FAILED|0:15\n1\nn1\nn2\n",
                        "slurm_load_jobs error: Invalid job id specified\n"));
        assertThat(agent.got(GatewayCall.ChangeJobs.class)).hasSize(1);
    }

    @Test
    void listsTenThousandJobsAndStopsQuietlyWhenTheReaderDoes() throws Exception {
        for (int id = 100; id < 10_100; id++) {
            site.jobs.add(new JobBuilder(id, "many").build());
        }
        assertThat(shell.run("squeue -h -n many | wc -l; squeue -h -n many -o '%i %100j' | head -1 | cut -c1-8"))
                .isEqualTo(new Shell.Result(0, "10000\n100 many\n", ""));
    }
}
