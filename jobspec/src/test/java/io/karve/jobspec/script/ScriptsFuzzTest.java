package io.karve.jobspec.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Dialect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator reads what a command has read, and must find the same. These inputs are also where ./dev accept fuzz starts from. */
class ScriptsFuzzTest {
    private static void readsTheSameAgain(Dialect dialect, Bytes text) {
        JobScript script = JobScript.read("job.sh", text.array(), Translations.of(dialect));
        assertThatCode(() -> {
                    JobScript again = JobScript.read("job.sh", script.bytes().array(), Translations.of(dialect));
                    assertThat(again.bytes()).isEqualTo(script.bytes());
                    assertThat(again.request()).isEqualTo(script.request());
                    assertThat(JobRequest.fromMap(script.request().toMap())).isEqualTo(script.request());
                })
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/bash\n#SBATCH -J 'a b' --time = 1:00 # why\n#SBATCH -N2 --mem=4G -o $HOME/%j.out\nsrun true\n",
                "\uFEFF#!/bin/sh\r\n#SBATCH \u2013nodelist=n[1-2] --comment=\u201cx\u201d -a 1-9%2\r\n #SBATCH -H\r\n#SBACTH -n 2\r\n",
                "#SBATCH -N1 -t 5\n#SBATCH hetjob\n#SBATCH -n 4 --mem=1G -C big\n",
                "#SBATCH -w n[1-9999]\n#SBATCH -a 1-999999:2\n",
                "#SBATCH --gres=gpu:v100:2,scratch:1G --export=ALL,A=\\$b -d afterok:1\ncat <<-'END' <<\"B\"\n#SBATCH -n 2\nEND\nB\n"
            })
    void slurmDirectives(Bytes text) {
        readsTheSameAgain(Dialect.SLURM, text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/sh\n#BSUB -J 'a[1-9]' -n4 -W 1:00\n  #BSUB -R \"span[hosts=1] select[mem>1G]\" # why\ntrue\n#BSUB -x\n"
            })
    void lsfDirectives(Bytes text) {
        readsTheSameAgain(Dialect.LSF, text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"#!/bin/sh\n#$ -pe smp 2 -o $HOME/$JOB_ID # why\n#$HOME\ntrue\n#$-l h_rt=90,h='!n1' -v A=b\n"})
    void gridEngineDirectives(Bytes text) {
        readsTheSameAgain(Dialect.SGE, text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/sh\n#PBS -l select=2:ncpus=4 -N 'a' # why\n#PBS -o $PBS_O_WORKDIR/out -joe\ntrue\n#PBS -h\n"
            })
    void pbsDirectives(Bytes text) {
        readsTheSameAgain(Dialect.PBS, text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"# ranks\n0 ./master 'a b' \"c\" d\\ e\n1-3,5 ./worker %t \\\n %o\n999999 x\n* true\n"})
    void multiProg(String text) {
        assertThat(MultiProg.parse(text).commandOf(2)).isNotEmpty();
    }
}
