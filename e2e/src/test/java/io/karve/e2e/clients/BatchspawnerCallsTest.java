package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import io.karve.lab.Ran;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The calls of JupyterHub's SlurmSpawner, read as it reads them. */
class BatchspawnerCallsTest extends LabTest {
    @Test
    void serverGetsTheHubsVariablesAndIsFoundOnItsNode() {
        sh.write("script", """
                #!/bin/bash
                #SBATCH --output=%1$s/jupyterhub_slurmspawner_%%j.log
                #SBATCH --job-name=spawner-jupyterhub
                #SBATCH --chdir=%1$s
                #SBATCH --export=PATH,JUPYTERHUB_API_TOKEN,JUPYTERHUB_OAUTH_SCOPES
                #SBATCH --get-user-env=L
                #SBATCH --time=08:00:00
                #SBATCH --mem=1gb
                #SBATCH --cpus-per-task=2
                #SBATCH --hold --nodelist=n2

                set -euo pipefail
                trap 'echo SIGTERM received' TERM
                srun sh -c 'echo "$JUPYTERHUB_API_TOKEN $JUPYTERHUB_OAUTH_SCOPES $USER ${OTHER-unset} $PATH"; touch up; sleep 99'
                """.formatted(sh.dir()));
        String id = sh.out("PATH=/hub/bin:$PATH OTHER=1 JUPYTERHUB_API_TOKEN=t0ken"
                + " JUPYTERHUB_OAUTH_SCOPES='[\"a\", \"b=c\"]' sbatch --parsable <script");
        String query = "squeue -h -j " + id + " -o '%T %B'";

        assertThat(sh.out(query)).startsWith("PENDING");
        sh.out("scontrol release " + id);
        sh.awaitFile("up");
        assertThat(sh.out(query)).isEqualTo("RUNNING n2");
        sh.out("scancel " + id);
        sh.awaitEnd(id);

        assertThat(sh.out(query)).doesNotContainPattern("^(PENDING|CONFIGURING|RUNNING|COMPLETING)");
        assertThat(sh.read("jupyterhub_slurmspawner_" + id + ".log"))
                .startsWith("t0ken [\"a\", \"b=c\"] " + sh.user() + " unset ")
                .contains("/hub/bin:");
    }

    /** With any other words, the hub takes the server for dead. */
    @Test
    @Tag("accept")
    void clusterThatCannotBeReachedIsNotTakenForAnEndedJob() {
        Ran query = sh.run("KARVE_SOCKET=$PWD/missing squeue -h -j 1 -o '%T %B'");

        assertThat(query.status()).isEqualTo(1);
        assertThat(query.err()).startsWith("slurm_load_jobs error: Unable to contact slurm controller");
    }
}
