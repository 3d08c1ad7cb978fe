package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.cli.main.Shell.Result;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepIo.Event;
import io.karve.protocol.step.StepIo.Exited;
import io.karve.protocol.step.StepIo.Printed;
import io.karve.protocol.step.StepTurn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** srun against two stand-in nodes, with ranks 0 and 1 on n1 and rank 2 on n2. */
class SrunIT {
    private static final List<StepCall.Part> PARTS = List.of(
            new StepCall.Part("n1", IndexSet.of(0, 1), IndexSet.parse("0-1"), Memory.NONE, IndexSet.EMPTY),
            new StepCall.Part("n2", IndexSet.of(2), IndexSet.of(0), Memory.NONE, IndexSet.EMPTY));
    private static final String IN_JOB = "export SLURM_JOB_ID=7 SLURM_JOB_NAME=sim\n";

    /** A node's events, given out one at a time, and the input that it has taken. */
    private static final class Node {
        final List<Event> events = new ArrayList<>();
        final ByteArrayOutputStream input = new ByteArrayOutputStream();
        final IndexSet ranks;

        Node(IndexSet ranks) {
            this.ranks = ranks;
        }

        synchronized void add(Event... more) {
            events.addAll(List.of(more));
            notifyAll();
        }

        void exitAll(Exit exit) {
            ranks.stream().forEach(rank -> add(new Exited(rank, exit, false)));
        }

        synchronized StepIo.Events read(int seen) throws InterruptedException {
            while (events.size() <= seen) {
                wait();
            }
            long exits = events.subList(0, seen + 1).stream()
                    .filter(Exited.class::isInstance)
                    .count();
            return new StepIo.Events(List.of(events.get(seen)), exits == ranks.size());
        }

        /** Takes only a part at a time, and has its first rank print it back. */
        synchronized StepIo.Written echo(StepIo.WriteStep write) {
            if (write.offset() == input.size()) {
                byte[] taken = Arrays.copyOf(
                        write.bytes().array(), Math.min(50_000, write.bytes().length()));
                input.writeBytes(taken);
                add(new Printed(ranks.stream().min().orElseThrow(), false, new Bytes(taken)));
                if (write.last()) {
                    exitAll(Exit.SUCCESS);
                }
            }
            return new StepIo.Written(input.size(), true);
        }
    }

    private final Node n1 = new Node(PARTS.get(0).ranks());
    private final Node n2 = new Node(PARTS.get(1).ranks());
    private final Map<String, Node> nodes = Map.of("n1", n1, "n2", n2);
    private final AtomicInteger calls = new AtomicInteger();
    private volatile boolean echoes;
    private volatile boolean restarts;
    private volatile String refusingNode = "";
    private Shell shell;
    private StandInAgent agent;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        shell = new Shell(folder);
        agent = new StandInAgent(shell.socket(), (call, link) -> {
            Object reply = answer(call);
            if (restarts && calls.incrementAndGet() % 9 == 0) {
                link.close();
                link.awaitClose();
            }
            return reply;
        });
    }

    private Object answer(Call<?> call) throws InterruptedException {
        return switch (call) {
            case StepTurn.PlaceStep place ->
                new StepTurn.Placement(new StepCall.Layout(
                        new StepId(new Attempt(place.job(), 1), 4),
                        place.wishes().getFirst().options(),
                        PARTS));
            case StepCall.StartStep start
            when start.node().equals(refusingNode) ->
                throw new CallException(CallException.Kind.INVALID, "the job is ending");
            case StepIo.ReadStep read -> nodes.get(read.node()).read((int) read.seen());
            case StepIo.WriteStep write -> echoes ? nodes.get(write.node()).echo(write) : new StepIo.Written(0, false);
            case StepIo.SignalStep signal -> {
                nodes.get(signal.node()).exitAll(new Exit(0, signal.signal()));
                yield new Call.Done();
            }
            default -> new Call.Done();
        };
    }

    @AfterEach
    void stop() throws IOException {
        agent.close();
    }

    private static Printed out(int rank, String text) {
        return new Printed(rank, false, Bytes.of(text));
    }

    private void allSucceed() {
        nodes.values().forEach(node -> node.exitAll(Exit.SUCCESS));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "|bB/aA/end",
                "-l|1: bB/0: aA/1: end/",
                "-u|abB/A/end",
                "-u -l|0: a1: bB/A/1: end/",
                "-o 1|bB/end",
                "-o none|''"
            })
    void linesOfDifferentTasksStayApartUnlessUnbuffered(String options, String expected) throws Exception {
        n1.add(out(0, "a"), out(1, "b"), out(1, "B\n"), out(0, "A\n"), out(1, "end"));
        allSucceed();

        assertThat(shell.run(IN_JOB + "srun " + Objects.toString(options, "") + " app"))
                .isEqualTo(new Result(0, expected.replace('/', '\n'), ""));
    }

    @Test
    void binaryStreamsLoseAndDoubleNothingWhileTheAgentKeepsRestarting() throws Exception {
        byte[] data = new byte[1 << 20];
        new Random(1).nextBytes(data);
        Files.write(shell.folder().resolve("data"), data);
        echoes = true;
        restarts = true;

        assertThat(shell.run(IN_JOB + "cat data | srun -o 2 cat > copy")).isEqualTo(new Result(0, "", ""));
        assertThat(n1.input.toByteArray()).isEqualTo(data);
        assertThat(shell.folder().resolve("copy")).hasBinaryContent(data);
    }

    @Test
    void failedTasksAreNamedAndTheHighestCodeWins() throws Exception {
        n1.add(
                new Printed(0, true, Bytes.of("oops\n")),
                new Exited(0, new Exit(3, 0), false),
                new Exited(1, new Exit(0, 11), false));
        n2.add(new Exited(2, new Exit(0, 9), true));

        Result result = shell.run(IN_JOB + "srun app");

        assertThat(result.code()).isEqualTo(139);
        assertThat(result.err().lines())
                .containsExactlyInAnyOrder(
                        "oops",
                        "srun: error: n1: task 0: Exited with exit code 3",
                        "srun: error: n1: task 1: Segmentation fault",
                        "srun: error: n2: task 2: Out Of Memory");
    }

    @Test
    void killOnBadExitEndsTheOtherTasks() throws Exception {
        n2.add(new Exited(2, new Exit(3, 0), false));

        Result result = shell.run(IN_JOB + "srun -K app");

        assertThat(result.code()).isEqualTo(143);
        assertThat(result.err()).contains("Terminating StepId=7.4", "n1: task 1: Terminated");
    }

    @ParameterizedTest
    @EnumSource(names = {"TERM", "USR1", "USR2"})
    void signalsGoToTheTasks(Signal signal) throws Exception {
        Process srun = shell.start(IN_JOB + "exec srun app");
        await().until(() -> agent.got(StepIo.ReadStep.class).size() == 2);
        new ProcessBuilder("bash", "-c", "kill -" + signal + " " + srun.pid())
                .start()
                .waitFor();

        assertThat(shell.finish(srun).code()).isEqualTo(128 + signal.number());
        assertThat(agent.got(StepIo.SignalStep.class))
                .extracting(StepIo.SignalStep::node)
                .containsExactlyInAnyOrder("n1", "n2");
    }

    @Test
    void waitEndsTheTasksThatOutlastTheFirst() throws Exception {
        n2.exitAll(Exit.SUCCESS);

        Result result = shell.run(IN_JOB + "srun --wait=1 app");

        assertThat(result.code()).isEqualTo(143);
        assertThat(result.err()).contains("First task exited 1s ago", "n1: task 1: Terminated");
    }

    @Test
    void aReaderThatLeavesEndsTheStep() throws Exception {
        IntStream.range(0, 40).forEach(_ -> n1.add(out(0, "y\n".repeat(20_000))));

        assertThat(shell.run(IN_JOB + "srun yes | head -1; echo ${PIPESTATUS[0]}")
                        .out())
                .isEqualTo("y\n141\n");
    }

    @Test
    void aNodeThatRefusesLeavesNoTaskRunning() throws Exception {
        refusingNode = "n2";

        assertThat(shell.run(IN_JOB + "srun app")).isEqualTo(new Result(1, "", "srun: the job is ending\n"));
        assertThat(agent.got(StepIo.CloseStep.class))
                .extracting(StepIo.CloseStep::node)
                .contains("n1");
    }

    @Test
    void aSharedFileIsWrittenBySrunAndAFileForEachTaskByItsNode() throws Exception {
        n1.add(out(0, "a\n"));
        allSucceed();

        assertThat(shell.run(IN_JOB + "srun -o logs/%x-%J.out -e err.%t -i in.%t app")
                        .code())
                .isZero();
        assertThat(shell.read("logs/sim-7.4.out")).isEqualTo("a\n");
        assertThat(agent.got(StepCall.StartStep.class))
                .hasSize(2)
                .allSatisfy(start -> assertThat(Arrays.asList(start.input(), start.output(), start.error()))
                        .containsExactly("in.%t", null, "err.%t"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--ntasks-per-node=1 --kill-on-bad-exit --mpi=none --cpu_bind=none --nodes=2 --nodelist=n1,n2 --ntasks=2|{name=daemon, nodeList=n[1-2], nodes=2, tasks=2, tasksPerNode=1}|0-2",
                "--external-launcher --ntasks-per-node=1 --kill-on-bad-exit --mpi=none --cpu-bind=none --jobid=7 --ntasks=2|{name=daemon, tasks=2, tasksPerNode=1}|0-2",
                "-N 2 -n 2 --input none --overlap|{name=daemon, nodes=2, tasks=2}|''",
                "--gres=gpu:1 --mem=1G -D /tmp|{gpusPerNode=1, memory=1G, name=daemon}|0-2"
            })
    void takesWhatMpiLaunchersAndScriptsPass(String options, String placement, String fed) throws Exception {
        allSucceed();

        assertThat(shell.run(IN_JOB + ": | SLURM_CPU_BIND=none srun " + options + " daemon -mca x --help")
                        .code())
                .isZero();
        assertThat(new TreeMap<>(agent.got(StepTurn.PlaceStep.class)
                        .getFirst()
                        .wishes()
                        .getFirst()
                        .options()))
                .hasToString(placement);
        StepCall.StartStep start = agent.got(StepCall.StartStep.class).getFirst();
        assertThat(start.program().command()).containsExactly("daemon", "-mca", "x", "--help");
        assertThat(start.fed()).hasToString(fed);
    }

    @Test
    void outsideAJobAStepsMistakeIsRefusedBeforeAJobIsMade() throws Exception {
        Result result = shell.run("srun --version; srun --cpu-bind=nonsense hostname");

        assertThat(result.out()).matches("slurm \\d+\\.\\d+\\.\\d+\n");
        assertThat(result.code()).isEqualTo(255);
        assertThat(result.err()).contains("--cpu-bind=nonsense");
    }
}
