package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.nio.charset.Charset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Job scripts as people write them, through the real sbatch and a real node. */
class ScriptsTest extends LabTest {
    private Ran sbatch(String directives) {
        sh.write("job.sh", "#!/bin/sh\n" + directives + "\necho ran");
        return sh.run("sbatch --parsable --hold job.sh");
    }

    static Stream<Arguments> readings() {
        return Stream.of(
                Arguments.of("#SBATCH -N 2   # two nodes\n\n# a comment\n#SBATCH\t-J x\t# named", "%D %j", "2 x"),
                Arguments.of("#SBATCH --time=9 --time 8 -t 7 -t5 --job-name=\"a b\"", "%l %j", "5:00 a b"),
                Arguments.of("##SBATCH -N 2\n# SBATCH -N 3", "%D", "1"),
                Arguments.of("#SBATCH --mem=4GiB", "%m", "4G"),
                Arguments.of("#SBATCH --mem=1.5G", "%m", "1.50G"),
                Arguments.of("#SBATCH -t 2-", "%l", "2-00:00:00"),
                Arguments.of("#SBATCH --time=1440:00", "%l", "1-00:00:00"),
                Arguments.of("#SBATCH --part=main --tasks-per-node=2 --workdir=/tmp", "%P %C %Z", "main 2 /tmp"),
                Arguments.of("#SBATCH –-nodes=2 --job-name=“x”", "%D %j", "2 x"),
                Arguments.of("#SBATCH --job-name = x", "%j", "x"));
    }

    @ParameterizedTest
    @MethodSource("readings")
    void directivesAreReadAsMeant(String directives, String format, String expected) {
        Ran submitted = sbatch(directives);
        assertThat(sh.out("squeue -h -o '" + format + "' -j " + submitted.orFail()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"--gres=gpu,0", "--gres gpu:1,0", "--gres=gpu:V100:1,0", "--gres=gpu:0,''"})
    void gresAsksForOneGpuOrNone(String option, String visible) {
        sh.write("job.sh", "#!/bin/sh\n#SBATCH " + option + "\necho \"$CUDA_VISIBLE_DEVICES\"");
        assertThat(sh.outputOf("job.sh")).isEqualTo(visible);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--cpus=4|--cpus-per-task",
                "--output=$OTHER/log.txt|command line",
                "--account=<your account>|<your",
                "-J two words|words",
                "-J \"open|quote",
                "--ntask-per-node=2|--ntasks-per-node"
            })
    void unclearDirectiveIsRefusedWithItsFileAndLine(String words, String hint) {
        Ran refused = sbatch("#SBATCH " + words);
        assertThat(refused.status()).isEqualTo(255);
        assertThat(refused.err()).contains("job.sh line 2", hint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"  #SBATCH -N 2", "#SBTACH -N 2", "true\n#SBATCH -N 2"})
    void misplacedDirectiveIsACommentAndSbatchSaysSo(String lines) {
        Ran submitted = sbatch(lines);
        assertThat(submitted.err().lines()).singleElement().asString().contains("job.sh line");
        assertThat(sh.out("squeue -h -o %D -j " + submitted.orFail())).isEqualTo("1");
    }

    @Test
    void directiveInAHereDocumentGoesUnmentioned() {
        Ran submitted = sbatch("cat <<END\n#SBATCH -N 2\nEND");
        assertThat(submitted.status()).isZero();
        assertThat(submitted.err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/sh\r\n#SBATCH -J named\r\necho $SLURM_JOB_NAME.\r\n",
                "\uFEFF#!/bin/sh\n#SBATCH -J named\necho $SLURM_JOB_NAME.",
                "\n\n#!/bin/sh\n#SBATCH -J named\necho $SLURM_JOB_NAME.\n",
                "#SBATCH -J named\necho $SLURM_JOB_NAME.\n"
            })
    void fileAsAnEditorSavedItRunsLikeTheCleanOne(String script) {
        sh.write("job.sh", script);
        assertThat(sh.outputOf("job.sh")).isEqualTo("named.");
    }

    @Test
    void scriptWithNoInterpreterLineRunsUnderTheUsersShell() {
        needsRoot();
        Shell user = lab.shell(TestLab.USER);
        user.write("job.sh", "readlink /proc/$$/exe; true");
        assertThat(user.outputOf("job.sh")).endsWith("/bash");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "GBK"})
    void scriptKeepsItsBytesAndNamesTheirAccentsInAnyLocale(String charset) {
        sh.write(
                "job.sh",
                "#!/bin/sh\n# 计算作业\ncmp \"$0\" ../job.sh && echo \"$SLURM_JOB_NAME in ${PWD##*/}: $1\"\n"
                        .getBytes(Charset.forName(charset)));
        sh.write(
                "submit",
                "mkdir 'données 1'; cd 'données 1'; cp ../job.sh é.sh; LANG=C LC_ALL=C sbatch -Q --wait -J 'café noir' -o 'é %x.out' é.sh ü; cat 'é café noir.out'");
        assertThat(sh.out(". ./submit")).isEqualTo("café noir in données 1: ü");
    }

    @Test
    void environmentArrivesUnchanged() {
        sh.write(
                "job.sh",
                "#!/bin/bash\nmodule load\ngrep -zE '^(MY_|JAVA_|LC_ALL)' /proc/$$/environ | sort -z >inside\nsrun grep -zE '^(MY_|JAVA_|LC_ALL)' /proc/self/environ | sort -z >step\n");
        String output = sh.out("""
                module() { echo "module $1"; }; export -f module
                export MY_LINES=$'one\\ntwo\\n' MY_BYTES=$'\\xff\\xfe' MY_QUOTES="'\\"\\$x\\\\" MY_BIG=$(head -c 75000 /dev/urandom | base64) JAVA_TOOL_OPTIONS=-Xbogus LC_ALL=C
                env -0 | grep -zE '^(MY_|JAVA_|LC_ALL)' | sort -z >outside
                sbatch -Q --wait -o out job.sh; cmp inside outside; cmp step outside; cat out""");
        assertThat(output).isEqualTo("module load");
    }

    @ParameterizedTest
    @CsvSource({": >job,empty", "cp /bin/true job,binary", "mkdir job,is a directory", "true,no such file"})
    void whatIsNoScriptIsRefusedSayingWhich(String make, String which) {
        Ran refused = sh.run(make + "; sbatch job");
        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).containsIgnoringCase(which);
    }

    @Test
    void commandLineBeatsVariablesWhichBeatDirectives() {
        sh.write(
                "job.sh",
                "#!/bin/sh\n#SBATCH -J directive -t 1 --mem=1G\necho $SLURM_JOB_NAME $SLURM_MEM_PER_CPU $SLURM_MEM_PER_NODE \"$@\"");
        assertThat(sh.out("SBATCH_JOB_NAME=variable sbatch -Q -W -o out job.sh -N 9; cat out"))
                .isEqualTo("variable 1024 -N 9");
        assertThat(sh.out("SBATCH_JOB_NAME=variable sbatch -Q -W -o out -J line --mem-per-cpu=100 <job.sh; cat out"))
                .isEqualTo("line 100");
    }

    @Test
    void exportChoosesWhatTheJobInherits() {
        String script = " -Q -W -o out --wrap 'echo $A,$B,$C; command -v srun >/dev/null'; cat out";
        assertThat(sh.out("export A=1 B=2; sbatch --export=NONE" + script)).isEqualTo(",,");
        assertThat(sh.out("export A=1 B=2; sbatch --export=A,C=3" + script)).isEqualTo("1,,3");
        assertThat(sh.out("export A=1 B=2; sbatch --export=ALL,C=3" + script)).isEqualTo("1,2,3");
    }
}
