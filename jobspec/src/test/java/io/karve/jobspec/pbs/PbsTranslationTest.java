package io.karve.jobspec.pbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.time.ZonedDateTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PbsTranslationTest {
    private static final PbsTranslation PBS = new PbsTranslation();

    /** Directives with " ; " between them. */
    private static JobScript read(String directives) {
        return JobScript.read(
                "job.pbs",
                ("#!/bin/sh\n#PBS " + directives.replace(" ; ", "\n#PBS ") + "\ntrue\n").getBytes(UTF_8),
                PBS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -l select=1:ncpus=2:mem=1908MB | cpusPerTask=2, memory=1908M, nodes=1, tasksPerNode=1
            -l select=2:ncpus=8:mpiprocs=4:ngpus=2 | cpusPerTask=2, gpusPerNode=2, nodes=2, tasksPerNode=4
            -l select=ncpus=10:mpiprocs=4 | cpusPerTask=3, nodes=1, tasksPerNode=4
            -l select=6:ncpus=2:mem=4gb:ngpus=1 | cpusPerTask=2, gpusPerTask=1, memoryPerCpu=2G, tasks=6
            -l select=3:mem=1gb,place=scatter:excl | exclusive=true, memory=1G, nodes=3, tasksPerNode=1
            -l place=pack ; -l select=3:mem=1gb:ngpus=1 | gpusPerNode=3, memory=3G, nodes=1, tasksPerNode=3
            -l select=1:host=n1+1:host=n2 | nodeList=n[1-2], nodes=2, tasksPerNode=1
            -l nodes=2:ppn=4:gpus=1:ib,mem=8gb | constraint=ib, gpusPerNode=1, memory=4G, nodes=2, tasksPerNode=4
            -lnodes=n1:ppn=2+n3:ppn=2 -l pmem=500m | memoryPerCpu=500M, nodeList=n[1,3], nodes=2, tasksPerNode=2
            -l procs=8,mem=2gb | memoryPerCpu=256M, tasks=8
            -l ncpus=4,ngpus=1,vmem=8gb,mem=2097152kb | cpusPerTask=4, gpusPerNode=1, memory=2G, nodes=1, tasksPerNode=1
            -l nodes=2:ppn=4,pmem=2gb,mem=4gb | memoryPerCpu=2G, nodes=2, tasksPerNode=4
            -l nodes=2:ppn=4,pmem=2gb,mem=20gb | memory=10G, nodes=2, tasksPerNode=4
            -l vmem=128mw | memory=1G
            -l walltime=90 | timeLimit=00:01:30
            -l walltime=5:00 | timeLimit=00:05:00
            -l walltime=1:00:00 ; -l walltime=100:00:00 | timeLimit=4-04:00:00
            -l walltime=2:01:00:00 | timeLimit=2-01:00:00
            -l min_walltime=1:00:00,max_walltime=2:00:00 | timeLimit=02:00:00, timeMin=01:00:00
            -J 2-8:2 -W max_run_subjobs=2 | array=2-8:2%2
            -W depend=afterok:1.karve:2[].x.org,afteranyarray:3[],block=true | dependency=afterok:1,afterok:2,afterany:3
            -W depend=after:7[3].karve:prepare | dependency=after:7_3,after:prepare
            -N sum -q long@server -A lab -P other -h -r y -p -10 | account=lab, comment=other, hold=true, name=sum, nice=10, partition=long, requeue=true
            -m abe -M a@b.org -S /bin/zsh | mailType=BEGIN,END,FAIL, mailUser=a@b.org, shell=/bin/zsh
            -m n -c n -f -z | mailType=NONE
            """)
    void directivesBecomeFields(String directives, String fields) {
        assertThat(read(directives).request()).hasToString("{" + fields + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N a | /w%%/%x.o%j | /w%%/%x.e%j
            -j oe -e lost | /w%%/%x.o%j | /w%%/%x.o%j
            -j eo | /w%%/%x.e%j | /w%%/%x.e%j
            -o logs/ -e /x/100% | /w%%/logs/%j.karve.OU | /x/100%%
            -J 1-2 -o o.^array_index^ | /w%%/o.%a | /w%%/%x.e%A.%a
            -J 1-2 -o ./ -e $PBS_JOBID | /w%%/%A[%a].karve.OU | /w%%/%A[%a].karve
            -t 1-2 -o out | /w%%/out-%a | /w%%/%x.e%A-%a
            -o login:a -e login:$HOME/b | ~/a | ~/b
            -o $PBS_O_WORKDIR/${PBS_JOBNAME}_$USER -k e | /w%%/%x_%u | ~/%x.e%j
            -k doe -o a | /w%%/a | /w%%/%x.e%j
            -d /data -o a | a | %x.e%j
            """)
    void filesAreNamedAsInPbs(String directives, String output, String error) {
        JobRequest job = PBS.completed(read(directives).request(), "/w%");
        assertThat(job.output()).contains(output);
        assertThat(job.error()).contains(error);
        assertThat(job.workingDir()).contains(directives.startsWith("-d") ? "/data" : "~");
    }

    @ParameterizedTest
    @CsvSource({
        "1600, 2027-01-31T16:00:00Z",
        "1100.30, 2027-02-01T11:00:30Z",
        "301100, 2027-03-30T11:00:00Z",
        "01301100, 2028-01-30T11:00:00Z",
        "2801011100, 2028-01-01T11:00:00Z",
        "202702031100, 2027-02-03T11:00:00Z"
    })
    void whatADateLeavesOutIsTheNextThatFits(String date, String begin) {
        JobRequest job = read("-a " + date).request().withTimesAsOf(ZonedDateTime.parse("2027-01-31T12:00:00Z"));
        assertThat(job.toMap()).containsEntry("begin", begin);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N a ; -l waltime=1:00 | job.pbs line 3: -l waltime=1:00: waltime is not supported: did you mean walltime?
            -l cput=1:00:00 | cput is not supported: CPU time is not limited
            -l mem=4000 | less than a megabyte
            -l walltime=0 | more than no time
            -l walltime=999999999:0:0:0 | at most 3650 days
            -W depend=afterok:1[1-999999999] | to 1000000
            -l walltime=1h | expected [[HOURS:]MINUTES:]SECONDS
            -l select=1:ncpus=2+2:ncpus=4 | parts of different sizes are not supported
            -l select=1:model=bro | model is not supported
            -l select=1:mem=1gb,mem=2gb | keep one
            -l select=2 -l nodes=2 | both select and nodes
            -l select=99999999999 | from 1 to 10000000
            -l nodes=1:gpus=1:exclusive_process | mode is not supported
            -l place=group=switch | group is not supported
            -W depend=beforeok:3 | "beforeok" is not supported
            -W depend=afterok: | was a variable empty?
            -W stagein=a@b:c | files are not staged
            -u ada | -u is not supported
            -o $SCRATCH/out | directives do not expand variables such as $SCRATCH
            -a 02301100 | Invalid time specification
            -I | only for the command line
            """)
    void whatCannotBeHonouredIsRefusedByName(String directives, String message) {
        assertThatThrownBy(() -> read(directives))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void selectSetsTheThreadsAndNodesDoesNot() {
        Environment mine = Environment.of(Map.of("A", "1", "B", "2"));
        Environment got = read("-l select=2:ncpus=8:mpiprocs=2 -v A ; -v C=3")
                .export()
                .orElseThrow()
                .from(mine);
        assertThat(got).isEqualTo(Environment.of(Map.of("A", "1", "C", "3", "NCPUS", "4", "OMP_NUM_THREADS", "4")));
        assertThat(read("-l nodes=2:ppn=8 -V").export()).contains(Export.ALL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#PBS -N a -l nodes=2:ppn=3 -j oe' | {name=a, nodes=2, tasksPerNode=3} | 0
            '#PBS -N a;#SBATCH -J b -t 5' | {name=a, timeLimit=00:05:00} | 0
            '#PBS -N a;#BSUB -J q' | {name=q} | 1
            '#PBS -N a;#SBATCH --ignore-pbs' | {} | 0
            '#PBS -l cput=1;#SBATCH -J b' | {name=b} | 1
            '#PBS -o x -j oe' | {error=x, output=x} | 0
            """)
    void sbatchReadsPbsAndLsfLinesAsSlurmDoes(String lines, String request, int warnings) {
        JobScript script = JobScript.read("job.sh", (lines.replace(';', '\n') + "\ntrue\n").getBytes(UTF_8));
        assertThat(script.request()).hasToString(request);
        assertThat(script.warnings()).hasSize(warnings);
    }

    @Test
    void sbatchRefusesAFaultInLinesThatAreAllAScriptHas() {
        byte[] script = "#PBS -l cput=1\ntrue\n".getBytes(UTF_8);
        assertThatThrownBy(() -> JobScript.read("job.sh", script))
                .hasMessageContainingAll("line 1", "cput", "--ignore-pbs");
        assertThat(JobScript.readAsSbatch("job.sh", script, true).request()).isEqualTo(JobRequest.EMPTY);
    }
}
