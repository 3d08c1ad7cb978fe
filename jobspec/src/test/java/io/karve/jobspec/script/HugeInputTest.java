package io.karve.jobspec.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Short texts that stand for much, and long ones, are refused before they cost much. */
@Timeout(60)
class HugeInputTest {
    private static final int MANY = 50_000;

    static Stream<Arguments> options() {
        return Stream.of(
                Arguments.of(Dialect.SLURM, "-w n[1-999999999]", "at most 100000 nodes"),
                Arguments.of(Dialect.SLURM, "-w r[1-999]n[1-999]", "at most 100000 nodes"),
                Arguments.of(Dialect.SLURM, "-x n[1-99999]" + "[1]".repeat(200), "at most 8 brackets"),
                Arguments.of(Dialect.SLURM, "--array=0-999999999", "to 1000000"),
                Arguments.of(Dialect.SLURM, "--array=" + "0-999999,".repeat(1000) + "1", "at most 1000000 tasks"),
                Arguments.of(Dialect.SLURM, "-N 999999999", "to 100000"),
                Arguments.of(Dialect.SLURM, "--time=999999999", "at most 3650 days"),
                Arguments.of(Dialect.SLURM, "--mem=999999999T", "at most 1024T"),
                Arguments.of(
                        Dialect.SLURM, "-C " + "(".repeat(MANY) + "a" + ")".repeat(MANY), "at most 1024 characters"),
                Arguments.of(Dialect.SLURM, "--begin=2027-03" + "-28T02".repeat(MANY), "at most 64 characters"),
                Arguments.of(Dialect.PBS, "-l select=999999999", "to 1"),
                Arguments.of(Dialect.PBS, "-l select=99999:ncpus=99999:mpiprocs=99999,place=pack", "1000"),
                Arguments.of(Dialect.PBS, "-l nodes=999999999:ppn=2", "to 100000"),
                Arguments.of(Dialect.PBS, "-J 0-999999999", "to 1000000"),
                Arguments.of(Dialect.LSF, "-J a[1-999999999]", "to 1000000"),
                Arguments.of(Dialect.LSF, "-n 999999999", "to 1"),
                Arguments.of(Dialect.LSF, "-w " + "(".repeat(MANY) + "done(1)" + ")".repeat(MANY), "at most"),
                Arguments.of(Dialect.LSF, "-R select[" + "(".repeat(MANY) + "a" + ")".repeat(MANY) + "]", "at most"),
                Arguments.of(Dialect.SGE, "-t 1-999999999", "to 1000000"),
                Arguments.of(Dialect.SGE, "-pe mpi 999999999", "to 10000000"),
                Arguments.of(Dialect.SGE, "-l " + "a,".repeat(MANY) + "a", "at most 64 resources"));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("options")
    void refusalNamesTheLimit(Dialect dialect, String words, String limit) {
        Translation translation = Translations.of(dialect);

        assertThatThrownBy(() -> translation.request(translation.parser().parse(List.of(words.split(" ")))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(limit)
                .message()
                .hasSizeLessThan(1000);
    }

    @Test
    void scriptCannotRepeatACostlyOptionWithoutEnd() {
        byte[] script = "#SBATCH -a 1-999999:2\n".repeat(20_000).getBytes(UTF_8);

        assertThatThrownBy(() -> JobScript.read("job.sh", script))
                .hasMessage("job.sh line 65: a script may give --array at most 64 times");
    }

    @Test
    void linesForHighRanksCannotFillAnAgentsMemory() {
        assertThatThrownBy(() -> MultiProg.parse("999999 x\n".repeat(100_000)))
                .hasMessageContaining("may add up to 500000000");
    }

    @Test
    void byteOrderMarksGoHoweverManyAnEditorHasAdded() {
        assertThat(JobScript.read("job.sh", "\uFEFF\uFEFF#!/bin/sh\n".getBytes(UTF_8))
                        .bytes()
                        .text())
                .isEqualTo("#!/bin/sh\n");
    }
}
