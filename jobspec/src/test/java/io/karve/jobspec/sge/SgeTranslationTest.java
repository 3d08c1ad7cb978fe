package io.karve.jobspec.sge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SgeTranslationTest {
    private static final SgeTranslation SGE = new SgeTranslation();

    private static JobScript read(String script) {
        return JobScript.read("job.sh", script.getBytes(UTF_8), SGE);
    }

    private static JobScript directive(String options) {
        return read("#!/bin/sh\n#$ " + options + "\ntrue\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            -l h_rt=90 -> timeLimit=00:01:30
            -l h_rt=1::5 -> timeLimit=01:00:05
            -l h_rt=48:00:00 -l h_rt=INFINITY -> timeLimit=UNLIMITED
            -l s_rt=1:00:00 -> signal=B:USR1@60, timeLimit=01:01:00
            -l s_rt=0:55:0,h_rt=1:0:0 -notify -> signal=B:USR1@300, timeLimit=01:00:00
            -l s_rt=60,h_rt=60 -> timeLimit=00:01:00
            -notify -> signal=B:USR2@10
            -l h_vmem=4G -> memoryPerCpu=4G
            -l h_vmem=4g -> memoryPerCpu=3815M
            -l m_mem_free=2097152 -> memoryPerCpu=2M
            -l mf=1.5G,h_vmem=1G -> memoryPerCpu=1536M
            -l h_vmem=8G -l h_vmem=2GB -> memoryPerCpu=2G
            -l gpu,exclusive -> exclusive=true, gpusPerNode=1
            -l gpu=2,excl=false -> exclusive=false, gpusPerNode=2
            -l gpu=false -> gpusPerNode=0
            -pe mpi_onehost 4 -> nodes=1, tasks=4
            -l hostname=n1 -> nodeList=n1
            -l 'h=!(n1|n2)' -> exclude=n[1-2]
            -l ib,cpu=zen4,scratch=10G -> constraint=cpu=zen4&ib, gres=scratch:10G
            -l slots=3 -> nodes=1, tasks=3
            -pe smp 4 -> nodes=1, tasks=4
            -pe whatever 2-8 -> nodes=1, tasks=2
            -pe smp 2 -pe orte 16 -> tasks=16
            -pe mpi_4_tasks_per_node 8 -> tasks=8, tasksPerNode=4
            -tc 2 -t 1-100:10 -> array=1-91:10%2
            -hold_jid 12,13.1-9:1,Prep_1 -hold_jid_ad 14 -> dependency=afterany:12,afterany:13,afterany:prep-1,aftercorr:14
            -q all.q@n2 -> nodeList=n2, partition=all.q
            -A lab -> account=lab
            -P physics -A grant7 -> account=physics, comment=grant7
            -a 202701311430.05 -p -10 -> begin=2027-01-31T14:30:05, nice=10
            -a 01311430 -> begin=01/31-14:30:00
            -m bea -M ada@example.org -> mailType=BEGIN,END,FAIL,REQUEUE, mailUser=ada@example.org
            -h -r y -S /bin/bash -N x # why -> hold=true, name=x, requeue=true, shell=/bin/bash
            """)
    void optionsBecomeFields(String options, String fields) {
        assertThat(directive(options).request()).hasToString("{" + fields + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            -hard -> ~ %x.o%A %x.e%A
            -cwd -t 1-2 -> /work %x.o%A.%a %x.e%A.%a
            -cwd -wd $HOME/run -j y -e lost -> ~/run %x.o%A none
            -j y -j n -o logs/ -e $HOME -> ~ logs/%x.o%A ~/%x.e%A
            -o $JOB_NAME.${JOB_ID}_$TASK_ID.100% -e :a:$HOSTNAME -> ~ %x.%A_0.100%% a:%N
            -o /tmp/$USER/$TASK_ID -t 3 -j yes -> ~ /tmp/%u/%a none
            """)
    void jobStartsAtHomeAndAppendsToFilesOfItsName(String options, String places) {
        JobRequest whole = SGE.completed(directive(options).request(), "/work");

        assertThat(whole.workingDir().orElseThrow() + " " + whole.output().orElseThrow() + " "
                        + whole.error().orElse("none"))
                .isEqualTo(places);
        assertThat(whole.appends()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            -l h_rt=1:30 -> expected seconds, or hours, minutes and seconds
            -l h_vmem=4096 -> a size without a unit is bytes; write 4096M
            -l gpus=0.25 -> expected a whole number
            -l h_rt=0 -> more than no time
            -l h_stack=8M -> h_stack is not supported
            -l h=n1|n2 -> expected one host
            -pe smp -> -pe needs a value
            -pe smp 8-2 -> from 8 to
            -pe mpi 999999999 -> from 1 to 10000000
            -t 0-9 -> from 1 to 1000000
            -t 1-999999999 -> from 1 to 1000000
            -j oe -> expected y or n
            -o n1:/tmp/out -> a path for each host is not supported
            -q *@@fast -> patterns and host groups are not supported
            -soft -l ib -> -soft is not supported: a request is met
            -now y -> only n is supported
            -cdw -> did you mean -cwd?
            """)
    void whatCannotBeHonouredIsRefusedWithItsLine(String options, String reason) {
        assertThatThrownBy(() -> directive(options))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("job.sh line 2: ")
                .hasMessageContaining(reason);
    }

    @Test
    void directivesCountAnywhereAndCodeThatIsCommentedOutIsNone() {
        JobScript script =
                read("#!/bin/sh\n#$HOME is big\n#$1 is the input\n#$\n#$-N first\nmodule load x\n#$ -q late\n");

        assertThat(script.request()).hasToString("{name=first, partition=late}");
        assertThat(script.warnings()).isEmpty();
    }

    @Test
    void lateDirectivesTellTheDialectUnlessEarlyOnesDo() {
        assertThat(JobScript.dialectsOf("set -e\n#$ -cwd\n".getBytes(UTF_8))).containsExactly(Dialect.SGE);
        assertThat(JobScript.dialectsOf("#PBS -h\nset -e\n#$ -cwd\n".getBytes(UTF_8)))
                .containsExactly(Dialect.PBS);
    }

    @Test
    void listsOfVariablesAddUp() {
        Export export = directive("-v B=old -v A=1,B -v C=3 -pe smp 2 -t 1-100:10")
                .export()
                .orElseThrow();

        assertThat(export.from(Environment.of(Map.of("B", "2", "D", "4"))))
                .isEqualTo(Environment.of(Map.of(
                        "A", "1", "B", "2", "C", "3", "PE", "smp", "SGE_TASK_LAST", "100", "SGE_TASK_STEPSIZE", "10")));
    }
}
