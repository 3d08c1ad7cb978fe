package io.karve.jobspec.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobCommandTest {
    private static final CommandLine NOTHING = new CommandLine(List.of(), List.of());

    @Test
    void variablesStandForFlags() {
        JobCommand sbatch = JobCommand.sbatch();
        var environment = Environment.of(Map.of(
                "SBATCH_TIMELIMIT", "5", "SBATCH_EXCLUSIVE", "0", "SBATCH_REQUEUE", "1", "SBATCH_PARTITION", ""));
        assertThat(sbatch.request(sbatch.fromVariables(environment, NOTHING)))
                .hasToString("{requeue=true, timeLimit=00:05:00}");
    }

    @ParameterizedTest
    @CsvSource({
        "SBATCH_TIMELIMIT,SBATCH_TIMELIMIT: --time=soon: expected",
        "SBATCH_NETWORK,SBATCH_NETWORK: --network is not supported",
        "SBATCH_WAIT4SWITCH,SBATCH_WAIT4SWITCH: it is not supported: write --switches"
    })
    void aBadVariableIsNamed(String variable, String complaint) {
        assertThatThrownBy(() -> JobCommand.sbatch().fromVariables(Environment.of(Map.of(variable, "soon")), NOTHING))
                .hasMessageStartingWith(complaint);
    }

    @ParameterizedTest
    @CsvSource({
        "array,3-1,the end of a range",
        "nodez,2,no such field",
        "memory,lots,memory=lots: expected a size",
        "partition,'a,,b',empty"
    })
    void aBadFieldIsNamed(String field, String value, String complaint) {
        assertThatThrownBy(() -> JobRequest.fromMap(Map.of(field, value))).hasMessageContaining(complaint);
    }

    @Test
    void srunRefusesWhatOnlyAJobCanAskFor() {
        assertThatThrownBy(() -> JobCommand.srun().parser().parse(List.of("--mail-type=END")))
                .hasMessageContaining("--mail-type is not supported")
                .hasMessageContaining("sbatch");
    }

    @Test
    void aTypedFlagHidesItsVariable() {
        JobCommand srun = JobCommand.srun();
        CommandLine typed = srun.parser().parse(List.of("--mpi=none"));
        assertThat(srun.fromVariables(Environment.of(Map.of("SLURM_MPI_TYPE", "pmix")), typed)
                        .flags())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "--hint=nomultithread,{hint=nomultithread}",
        "--ntasks-per-core=1,{tasksPerCore=1}",
        "-B*:16,{coresPerSocket=16}",
        "--tres-per-task=gres/gpu:v100=2,{gpusPerTask=v100:2}",
        "--tres-per-task=cpu=4,{cpusPerTask=4}",
        "--tres-bind=gres/gpu:closest,{gpuBind=closest}",
        "--exclusive=user,{exclusive=true}",
        "--no-kill=off,{noKill=false}",
        "--qos=,{}",
        "--threads-per-core=1,{threadsPerCore=1}",
        "-m*:cyclic,{distribution=block:cyclic}",
        "--gpu-bind=none,{gpuBind=none}",
        "--wait-all-nodes=1,{}"
    })
    void takesTheValueThatKarveHonours(String word, String request) {
        assertThat(sbatch(word)).hasToString(request);
    }

    @ParameterizedTest
    @CsvSource({
        "--hint=fast,expected nomultithread",
        "--mem-bind=local,only none",
        "--gres-flags=enforce-binding,a job gets",
        "--exclusive=topo,expected no value",
        "--propagate=FILES,expected ALL",
        "--tres-per-task=license/x=1,expected cpu=N",
        "--distribution=plane,expected block",
        "--gpu-bind=nearest,expected none"
    })
    void refusesOtherValuesByName(String word, String reason) {
        assertThatThrownBy(() -> sbatch(word)).hasMessageStartingWith(word + ": " + reason);
    }

    private static JobRequest sbatch(String word) {
        return JobCommand.sbatch().request(JobCommand.sbatch().parser().parse(List.of(word)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"ALL|A=1 B=2", "none|", "A,MISSING|A=1", "all,B=x=y,C=|A=1 B=x=y C=", "C='x,y',A|A=1 C=x,y"})
    void exportPicksVariables(String export, String expected) {
        Environment picked = Export.parse(export).from(Environment.fromBytes("A=1\0B=2\0".getBytes(UTF_8)));
        assertThat(new String(picked.toBytes(), UTF_8).replace('\0', ' ').strip())
                .isEqualTo(expected == null ? "" : expected);
    }

    @Test
    void theManualHasTheTableOfOptions() throws IOException {
        String table = Stream.of(JobOption.values())
                .map(option -> String.join(
                        " | ",
                        "| " + code(option.flag().usage()),
                        code(option.field()),
                        use(option.sbatchVariable()),
                        use(option.srunVariable()),
                        option.flag().help() + " |\n"))
                .collect(Collectors.joining("", "|---|---|---|---|---|\n", "\n"));
        Path manual = Path.of("../docs/reference/options.md");
        String text = Files.readString(manual);
        String current = text.replaceFirst("(\\|---){5}\\|\n(\\|.*\n)+\n", Matcher.quoteReplacement(table));
        Files.writeString(manual, current);
        assertThat(text)
                .as("docs/reference/options.md has been rewritten; commit it")
                .contains(table);
    }

    private static String use(String variable) {
        return variable == null ? "no" : variable.isEmpty() ? "yes" : code(variable);
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text.replace("|", "\\|") + "`";
    }
}
