package io.karve.jobspec.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LsfTranslationTest {
    private final List<String> warnings = new ArrayList<>();
    private LsfConf conf = LsfConf.NONE;

    private final Surroundings around = new Surroundings() {
        @Override
        public LsfConf conf() {
            return conf;
        }

        @Override
        public List<String> jobsNamed(String name) {
            return Map.of("prep", List.of("7"), "part*", List.of("8", "9"), "12", List.of("5"))
                    .getOrDefault(name, List.of());
        }

        @Override
        public List<String> hosts() {
            return List.of("n1", "n2", "n3", "n4");
        }
    };

    private String fields(String directive) {
        var lsf = new LsfTranslation(around);
        JobScript script = JobScript.read("job.lsf", ("#BSUB " + directive + "\r\nhostname\r\n").getBytes(UTF_8), lsf);
        return lsf.request(script.directives(), false, warnings::add).toMap().entrySet().stream()
                .map(Object::toString)
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            -n 4 -R "span[hosts=1]" -M 2000000 -W 00:30; memory=1954M nodes=1 tasks=4 timeLimit=00:30:00
            -n 10 -R span[ptile=4]; nodes=3 tasks=10 tasksPerNode=4
            -R span[ptile=4] -n 2; nodes=1 tasks=2
            -n 8,16 -R span[ptile=4]; nodes=2-4 tasksPerNode=4
            -n 8,16; tasks=8
            -nnodes 2 -W 90; exclusive=true nodes=2 timeLimit=01:30:00
            -n 4 -R "rusage[mem=4000]"; memory=4000M tasks=4
            -n 4 -R "rusage[mem=4GB/task] affinity[core(2)]"; cpusPerTask=2 memoryPerCpu=2G tasks=4 threadsPerCore=1
            -n 4 -R "rusage[mem=8G/job]"; memoryPerCpu=2G tasks=4
            -n 4 -R "rusage[mem=1G/task] span[hosts=1]" -M 6G; memory=6G nodes=1 tasks=4
            -M 4096 -R "select[mem>=4096] rusage[mem=4096]"; memory=4G
            -M 51200 -R "select[mem>=50] rusage[mem=50]"; memory=50M
            -M 128000 -R "rusage[mem=128000]"; memory=125G
            -R "select[ib && hname!=n1 && hname!='n2' && type==any]"; constraint=ib exclude=n[1-2]
            -R "select[a || b && c]"; constraint=(a)|(b&c)
            -R "select[(a || b) && mem>100]"; constraint=(a|b) memory=100M
            -R avx2 -R "select[model==zen4]"; constraint=(avx2)&(zen4)
            -R "rusage[ngpus_physical=2:matlab=1,tmp=10G]"; gpusPerNode=2 gres=tmp:10G licenses=matlab:1
            -gpu "num=2:mode=exclusive_process:gmodel=TeslaV100_SXM2"; gpusPerNode=v100-sxm2:2
            -n 4 -gpu num=1/task; gpusPerTask=1 tasks=4
            -gpu -; gpusPerNode=1
            -gpu gmodel=a100 -R rusage[ngpus_physical=2]; gpusPerNode=a100:2
            -J "sweep[1-10:2]%3" -o out.%J.%I; array=1-9:2%3 name=sweep output=out.%A.%a
            -J a[1-3] -J b -oo 100%.%I; name=b openMode=truncate output=100%%.0
            -o logs/ -e logs/; error=logs/%A.err output=logs/%A.out
            -oo out -e err.%J; error=err.%A openMode=truncate output=out
            -w "done(3) && ended(prep) && 4[2]"; dependency=afterok:3,afterany:7,afterok:4_2
            -w 'exit("12") || (started(3))' -ti; dependency=afternotok:5?after:3 killOnInvalidDep=true
            -w "done(part*) && numended(3,*) && done(prep[*])"; dependency=afterok:8,afterok:9,afterany:3,aftercorr:7
            -m n2; nodeList=n2 nodes=1
            -m "n2 n3" -x; exclude=n[1,4] exclusive=true
            -q "a b" -P lab -H -r -U maint; account=lab hold=true partition=a,b requeue=true reservation=maint
            -b 20:00 -t 3:8:00; begin=20:00 deadline=---03T08:00:00
            -b 1:31:8:00; begin=--01-31T08:00:00
            -b 2028:1:31:8:00; begin=2028-01-31T08:00:00
            -B -N -u ada@example.org; mailType=BEGIN,END,FAIL mailUser=ada@example.org
            -rn -r; requeue=true
            -r -rn; requeue=false
            -R "select[mem>8000 && mem>100]"; memory=8000M
            -qlong -Plab -M4000000 -R"span[hosts=1]" -o%J.out; account=lab memory=3907M nodes=1 output=%A.out partition=long
            -cwd /work -i in; input=in workingDir=/work
            """)
    void optionsBecomeFields(String directive, String expected) {
        assertThat(fields(directive)).isEqualTo(expected);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            -W 1:30:00; line 1: -W 1:30:00: expected minutes
            -W 0:00; more than no time
            -C 0; -C is not supported
            -eout.txt; unknown option
            -enw all; did you mean -env?
            -g /mine; -g is not supported: there are no job groups
            -R "order[r1m]"; order[] is not supported
            -R "select[r1m<2]"; select[r1m<2] is not supported
            -R "select[!slow]"; none negated
            -R "select[a || mem>3]"; only features can be joined by ||
            -R "rusage[mem=4:duration=5]"; duration is not supported
            -R "rusage[mem=4"; expected sections
            -R "1*{rusage[mem=4]} + 2*{}"; compound
            -n 8 -R "span[hosts=1] span[ptile=2]"; both 1 and 4 hosts
            -nnodes 2 -m n1; both 2 and 1 hosts
            -gpu num=1:mps=yes; mps=yes is not supported
            -w "done(1) && done(2) || done(3)"; cannot be mixed
            -w "done(part*) || done(3)"; cannot be mixed
            -w "exit(3,>1)"; exit codes and counts are not supported
            -w "done()"; was a variable empty?
            -w "done(other)"; you have no job named other
            -w "done(3[1-999999])"; at most 10000 others
            -J "a[1-999999999]"; to 1000000
            -m "n1 n9"; there is no host n9
            -wa URG; -wa and -wt go together
            -Is; only for the command line
            """)
    void whatCannotBeHonouredIsRefusedByName(String directive, String message) {
        assertThatThrownBy(() -> fields(directive))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anAmbiguousBareLimitIsReadAsItWasLikelyMeantWithAWarning() {
        assertThat(fields("-M 4000")).isEqualTo("memory=4000M");
        assertThat(fields("-M 512000")).isEqualTo("memory=500M");
        assertThat(warnings)
                .satisfiesExactly(
                        first -> assertThat(first).contains("-M 4000 is taken as megabytes"),
                        second -> assertThat(second).contains("-M 512000 is taken as kilobytes"));
    }

    @Test
    void aFewBareMegabytesGetAWarningSinceSomeSitesCountGigabytes() {
        assertThat(fields("-R rusage[mem=8MB]")).isEqualTo("memory=8M");
        assertThat(warnings).isEmpty();

        assertThat(fields("-M 8 -R rusage[mem=8]")).isEqualTo("memory=8M");
        assertThat(warnings).singleElement().asString().startsWith("rusage[mem=8] is taken as megabytes");
    }

    @Test
    void sbatchRefusesWhatOnlyBsubCanDo() {
        var lsf = new LsfTranslation(Surroundings.OF_APPLIED_JOB);
        assertThatThrownBy(() -> lsf.requestOfSbatch(lsf.parser().parse(List.of("-w", "done(prep)"))))
                .hasMessageContaining("only bsub");
        assertThatThrownBy(() -> lsf.requestOfSbatch(lsf.parser().parse(List.of("-K"))))
                .hasMessageContaining("--wait");
    }

    @Test
    void theSitesFileSaysTheUnitAndWhetherMemoryIsPerTask() {
        conf = LsfConf.parse("#LSF_UNIT_FOR_LIMITS=KB\r\nLSF_UNIT_FOR_LIMITS=GB\r\n");
        assertThat(fields("-n 2 -M 3 -R rusage[mem=2]")).isEqualTo("memory=3G tasks=2");
        conf = LsfConf.parse("LSF_UNIT_FOR_LIMITS = \"MB\"\nRESOURCE_RESERVE_PER_TASK=Y");
        assertThat(fields("-n 2 -R rusage[mem=500]")).isEqualTo("memoryPerCpu=500M tasks=2");
        assertThat(warnings).isEmpty();
    }
}
