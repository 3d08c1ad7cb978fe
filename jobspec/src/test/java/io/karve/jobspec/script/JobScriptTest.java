package io.karve.jobspec.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobScriptTest {
    private static JobScript read(String text) {
        return JobScript.read("job.sh", text.getBytes(UTF_8));
    }

    private static JobScript withDirective(String directive) {
        return read("#!/bin/bash\n#SBATCH " + directive + "\necho hi\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            -N 2   # two nodes, isn't it ¦ {nodes=2}
            -N\t2\t# two ¦ {nodes=2}
            -N 2-4 ¦ {nodes=2-4}
            --time=5 ¦ {timeLimit=00:05:00}
            --time 5 ¦ {timeLimit=00:05:00}
            -t 5 ¦ {timeLimit=00:05:00}
            -t5 ¦ {timeLimit=00:05:00}
            -N 2 -n 8 --exclusive ¦ {exclusive=true, nodes=2, tasks=8}
            --job-name="a b" ¦ {name=a b}
            --job-name='a#$b' ¦ {name=a#$b}
            --job-name=a\\ b ¦ {name=a b}
            -t 5 --time=7 ¦ {timeLimit=00:07:00}
            --requeue --no-requeue ¦ {requeue=false}
            --mem=4G ¦ {memory=4G}
            --mem=4g ¦ {memory=4G}
            --mem=4GB ¦ {memory=4G}
            --mem=4gb ¦ {memory=4G}
            --mem=4GiB ¦ {memory=4G}
            --mem=4096 ¦ {memory=4G}
            --mem=1.5G ¦ {memory=1536M}
            -t 2- ¦ {timeLimit=2-00:00:00}
            --time=1440:00 ¦ {timeLimit=1-00:00:00}
            --time=1-0 ¦ {timeLimit=1-00:00:00}
            --gres=gpu ¦ {gpusPerNode=1}
            --gres gpu:1 ¦ {gpusPerNode=1}
            --gres=gpu:V100:1 ¦ {gpusPerNode=v100:1}
            --gres=gpu:2080ti ¦ {gpusPerNode=2080ti:1}
            --gres=gpu:0 ¦ {gpusPerNode=0}
            --part=main ¦ {partition=main}
            --job x ¦ {name=x}
            --tasks-per-node=2 ¦ {tasksPerNode=2}
            --workdir=/data ¦ {workingDir=/data}
            –-nodes=2 ¦ {nodes=2}
            —nodes=2 ¦ {nodes=2}
            –nodes 2 ¦ {nodes=2}
            –N 2 ¦ {nodes=2}
            --cpus‑per‑task=2 ¦ {cpusPerTask=2}
            --nodes\u00a02 ¦ {nodes=2}
            --job-name=“x y” ¦ {name=x y}
            -J ‘x’ ¦ {name=x}
            --job-name = x ¦ {name=x}
            --job-name= x ¦ {name=x}
            --job-name =x ¦ {name=x}
            -J = x ¦ {name=x}
            --comment="" -N 2 ¦ {comment=, nodes=2}
            --comment= -N 2 ¦ {comment=, nodes=2}
            --comment "- a–b" ¦ {comment=- a–b}
            --nice -H ¦ {hold=true, nice=100}
            --output=~/log.txt ¦ {output=~/log.txt}
            --output=$HOME/log.txt ¦ {output=~/log.txt}
            -o "${HOME}/log.txt" ¦ {output=~/log.txt}
            -J "café au lait" -D "/données/a b" ¦ {name=café au lait, workingDir=/données/a b}
            """)
    void readsDirectivesAsTheyWereMeant(String directive, String request) {
        JobScript script = withDirective(directive);
        assertThat(script.request()).hasToString(request);
        assertThat(script.warnings()).isEmpty();
        assertThat(JobRequest.fromMap(script.request().toMap())).isEqualTo(script.request());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            --cpus=4 ¦ --cpus-per-gpu, --cpus-per-task
            --output=$OTHER/log.txt ¦ do not expand variables such as $OTHER; give this option on the command line
            --output=/a/$HOME/b ¦ do not expand variables such as $HOME
            -J $(date) ¦ do not expand variables such as $(date)
            --output=~ada/x ¦ only ~/ stands for a home folder
            --account=<your account> ¦ --account=<your account> has a placeholder
            -J two words ¦ "words" is not an option
            -J "open ¦ the quote in "open is never closed
            --nodse=2 ¦ unknown option --nodse; did you mean --nodes?
            -time=5 ¦ --time=ime=5: expected a time
            -N ¦ --nodes needs a value
            -n 0 ¦ --ntasks=0: expected a whole number from 1
            --array=0-1000000 ¦ at most 1000000 tasks
            --network fast ¦ --network is not supported
            --gres=gpu:1,gpu:v100:1 ¦ name gpu once
            --mem=1G --mem-per-cpu=1G ¦ keep one
            --export=ALL,NONE ¦ expected ALL, NONE
            --wrap=true ¦ only for the command line
            -J a\033[2J ¦ no control characters
            """)
    void refusesWithFileLineAndWord(String directive, String complaint) {
        assertThatThrownBy(() -> withDirective(directive))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("job.sh line 2: ")
                .hasMessageContaining(complaint);
    }

    @Test
    void readsPastBlankAndCommentLinesToALastLineWithNoEnd() {
        JobScript script = read(
                "#!/bin/sh\n#SBATCH -N 2\n\n# note\n  \n##SBATCH -N 3\n# SBATCH -N 4\n#SBATCH\n#SBATCH\t-t 1\n#SBATCH -t 2");
        assertThat(script.request()).hasToString("{nodes=2, timeLimit=00:02:00}");
        assertThat(script.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/sh\r\n#SBATCH -N 2\r\ntrue\r\n",
                "\uFEFF#!/bin/sh\n#SBATCH -N 2\ntrue\n",
                "\n \n#!/bin/sh\n#SBATCH -N 2\ntrue\n",
                "\uFEFF\r\n#!/bin/sh\r\r\n#SBATCH -N 2\r\ntrue\r\n",
                "#!/bin/sh\n#SBATCH -N 2\r\ntrue\r\n",
                "  #!/bin/sh\n#SBATCH -N 2\ntrue\n"
            })
    void anEditorsMarksGiveTheCleanFile(String text) {
        assertThat(read(text))
                .extracting(JobScript::bytes, JobScript::request, JobScript::warnings)
                .containsExactly(
                        read("#!/bin/sh\n#SBATCH -N 2\ntrue\n").bytes(),
                        read("#!/bin/sh\n#SBATCH -N 2\ntrue\n").request(),
                        List.of());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "GBK"})
    void keepsTheBytesOfAnyEncoding(String charset) {
        byte[] bytes = "#!/bin/sh\n# 作业脚本\n#SBATCH -N 2 # 两个节点\necho 你好\n".getBytes(Charset.forName(charset));
        JobScript script = JobScript.read("job.sh", bytes);
        assertThat(script.bytes().array()).isEqualTo(bytes);
        assertThat(script.request()).hasToString("{nodes=2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n#SBATCH -N 2\nhostname", "#!/bin/sh\n#SBATCH -N 2\ncat <<END\nHost: a\r\nEND\n"})
    void keepsAScriptWithNoInterpreterLineOrWithCarriageReturnsInItsData(String text) {
        assertThat(read(text).bytes().text()).isEqualTo(text);
        assertThat(read(text).request()).hasToString("{nodes=2}");
    }

    @Test
    void saysWhichLinesOnlyLookLikeDirectives() {
        JobScript script = read(
                "#!/bin/sh\n  #SBATCH -N 2\n#SBTACH -N 3\n#sbatch -N 3\n#$ -pe smp 2\n#batch job of mine\ntrue\n#SBATCH -N 4\n");
        assertThat(script.request()).isEqualTo(JobRequest.EMPTY);
        assertThat(script.warnings())
                .containsExactly(
                        "job.sh line 2 is taken as a comment: #SBATCH is indented",
                        "job.sh line 3 is taken as a comment: #SBTACH is not #SBATCH",
                        "job.sh line 4 is taken as a comment: #sbatch is not #SBATCH",
                        "job.sh line 5 is taken as a comment: only #SBATCH lines are read, not #$",
                        "job.sh line 8 is taken as a comment: it comes after the first command, on line 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<<END", "<< 'END'", "<<-\"END\"", "<<\\END > next.sh"})
    void saysNothingInsideAHereDocument(String start) {
        JobScript script = read("#!/bin/sh\ncat <<< x\nsbatch " + start + "\n#SBATCH -N 2\nEND\n#SBATCH -N 3\n");
        assertThat(script.warnings()).singleElement().asString().startsWith("job.sh line 6 ");
    }

    @Test
    void refusesWhatIsNoScriptAndSaysWhich() {
        assertThatThrownBy(() -> read("")).hasMessage("job.sh: the script is empty");
        assertThatThrownBy(() -> read("\uFEFF \r\n")).hasMessage("job.sh: the script is empty");
        assertThatThrownBy(() -> read("\177ELF\0\0")).hasMessageContaining("a binary file");
        assertThatThrownBy(() -> JobScript.read("job.sh", "#!/bin/sh".getBytes(StandardCharsets.UTF_16)))
                .hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> read("#!/bin/sh\r#SBATCH -N 2\rtrue\r")).hasMessageContaining("CR alone");
        assertThatThrownBy(() -> read("#".repeat(JobScript.MAX_BYTES + 1))).hasMessageContaining("512 KiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r", " ", "<", "<<'", "\"\"", "$", "\\", "-H ", "#SBATCH -N 1\n", "<<a"})
    @Timeout(5)
    void theLargestOddScriptIsReadQuickly(String unit) {
        for (String start : List.of("#SBATCH ", "cat ")) {
            String text = "#!/bin/sh\r\n" + start + unit.repeat((JobScript.MAX_BYTES - 30) / unit.length());
            try {
                assertThat(read(text).bytes().text()).startsWith("#!/bin/sh\n");
            } catch (InvalidInputException e) {
                assertThat(e.getMessage())
                        .containsPattern("^job.sh line (2|67): ")
                        .hasSizeLessThan(5000);
            }
        }
    }

    @Test
    void readingWhatSbatchSentChangesNothing() {
        JobScript script =
                read("\uFEFF\r\n#!/bin/sh\r\n#SBATCH --mem=4G -x n1 -C ib -o $HOME/out --requeue\r\ntrue\r\n");
        JobCommand sbatch = JobCommand.sbatch();
        JobRequest sent = sbatch.request(
                        sbatch.parser().parse(List.of("--mem-per-cpu=1G", "--exclude=", "--no-requeue")))
                .over(script.request());
        JobScript again = JobScript.read("script", script.bytes().array());

        assertThat(sent).hasToString("{constraint=ib, exclude=, memoryPerCpu=1G, output=~/out, requeue=false}");
        assertThat(again.bytes()).isEqualTo(script.bytes());
        assertThat(JobRequest.fromMap(sent.toMap()).over(again.request())).isEqualTo(sent);
    }
}
