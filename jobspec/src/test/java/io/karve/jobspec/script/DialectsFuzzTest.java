package io.karve.jobspec.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A command's words, here one on a line, which may be far longer than a directive. What they ask for must reach the operator
 * unchanged. These inputs are also where ./dev accept fuzz starts from.
 */
class DialectsFuzzTest {
    private static void travels(Dialect dialect, String words) {
        Translation translation = Translations.of(dialect);
        CommandLine line = translation.parser().parseUntilOperand(words.lines().toList());
        var _ = translation.export(line);
        JobRequest request = translation
                .completed(translation.request(line), "/work")
                .withTimesAsOf(ZonedDateTime.parse("2027-01-02T12:00Z"));
        assertThatCode(() -> assertThat(JobRequest.fromMap(request.toMap())).isEqualTo(request))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-HN2-4\n--mem\n4G\n--gres=gpu:2,scratch:1G\n--nice\n--dep=afterok:1:2\n--\njob.sh"})
    void sbatch(String words) {
        travels(Dialect.SLURM, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-n\n4,8\n-R\nselect[(a || b) && mem>100 && hname!='n2'] rusage[mem=4GB/task:matlab=1,tmp=10G] span[ptile=4] affinity[core(2)]",
                "-gpu\nnum=2/task:mode=shared:gmodel=V100\n-M\n4G\n-W\n1:30\n-b\n1:31:8:00\n-m\nn2\n-env\nall,A=b"
            })
    void lsfResources(String words) {
        travels(Dialect.LSF, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-w\n(done(3) && ended(\"prep\")) && 4[2] && numended(3,*)\n-J\nsweep[1-10:2,15]%3\n-o\nout.%J.%I",
                "-w\nexit(12) || (started(3))"
            })
    void lsfConditions(String words) {
        travels(Dialect.LSF, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-lselect=2:ncpus=8:mpiprocs=4:ngpus=2:mem=4gb,place=scatter:excl,walltime=2:01:00:00",
                "-l\nselect=1:host=n1+1:host=n2,min_walltime=90,pmem=128mw",
                "-l\nnodes=n1:ppn=2:gpus=1:ib+n3:ppn=2:gpus=1:ib,mem=8gb",
                "-l\nprocs=8,vmem=2gb,feature=a,qos=b"
            })
    void pbsResources(String words) {
        travels(Dialect.PBS, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-J\n2-8:2\n-W\ndepend=afterok:1.karve:2[].x.org,afteranyarray:3[],max_run_subjobs=2\n-o\nh:$PBS_JOBID.^array_index^",
                "-t\n1-5,7%2\n-a\n01311430.05\n-q\nlong@server\n-j\noe\n-k\ndoe\n-m\nabe\n-v\nA=1,B\n-p\n-10\n-d\n/data"
            })
    void pbsAttributes(String words) {
        travels(Dialect.PBS, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-pe\nmpi_4ppn\n8-16\n-l\nh_rt=1::5,s_rt=90,h_vmem=1.5g,gpu=2,excl,ib,cpu=zen4,scratch=1G\n-l\nh=!n1&!n2",
                "-t\n1-100:10\n-tc\n2\n-hold_jid\n12,13.1-9:1,prep*\n-o\n$HOME/${JOB_ID}.$TASK_ID\n-wd\n:a\n-j\ny",
                "-q\nmain@n1\n-a\n202701311430.05\n-m\nbe,a\n-v\nA=1,B\n-p\n-5\n-l\nh=!(n1|n2)"
            })
    void gridEngine(String words) {
        travels(Dialect.SGE, words);
    }
}
