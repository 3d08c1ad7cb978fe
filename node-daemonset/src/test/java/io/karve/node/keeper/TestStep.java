package io.karve.node.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Attempt;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.Window;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A step, and the client that reads it. */
final class TestStep {
    final StepId id;
    final List<StepIo.Event> events = new ArrayList<>();
    List<String> command;
    String workingDir;
    KeeperCall.Bounds bounds = KeeperCall.Bounds.NONE;
    Window terminal;
    Map<String, String> container = Map.of();
    MpiWorld world;

    private final TestKeeper keeper;

    TestStep(TestKeeper keeper, StepId id, Path folder, List<String> command) {
        this.keeper = keeper;
        this.id = id;
        this.command = command;
        workingDir = folder.toString();
    }

    static KeeperCall.Task task(int rank, boolean fed, String input, String output) {
        return new KeeperCall.Task(
                rank, Environment.of(Map.of("RANK", "" + rank)), KeeperCall.Setup.NONE, fed, input, output, null);
    }

    static int number(TestKeeper keeper, Attempt attempt, String key) {
        return keeper.link
                .call(new KeeperCall.Queue<>(attempt, TestSteps.place(attempt.job(), key, Map.of())))
                .layout()
                .step()
                .number();
    }

    TestStep spawn(int tasks) {
        return spawn(IntStream.range(0, tasks)
                .mapToObj(rank -> task(rank, false, null, null))
                .toList());
    }

    TestStep spawn(List<KeeperCall.Task> tasks) {
        var program = new StepProgram(
                command,
                Environment.of(Map.of("RANK", "none")),
                workingDir,
                false,
                ProcessLimits.DEFAULT,
                false,
                terminal);
        keeper.link.call(new KeeperCall.SpawnStep(id, "name", tasks.size(), bounds, program, tasks, world, container));
        return this;
    }

    StepIo.Events read() {
        StepIo.Events more = keeper.link.call(new StepIo.ReadStep("n1", id, events.size()));
        events.addAll(more.events());
        return more;
    }

    TestStep finish() {
        for (boolean last = false; !last; ) {
            last = read().last();
        }
        return this;
    }

    StepIo.Written write(long offset, byte[] bytes, boolean last) {
        return keeper.link.call(new StepIo.WriteStep("n1", id, offset, new Bytes(bytes), last));
    }

    byte[] bytes(int rank, boolean stderr) {
        var all = new ByteArrayOutputStream();
        for (StepIo.Event event : events) {
            if (event instanceof StepIo.Printed printed && printed.rank() == rank && printed.stderr() == stderr) {
                all.writeBytes(printed.bytes().array());
            }
        }
        return all.toByteArray();
    }

    String out(int rank) {
        return new String(bytes(rank, false), UTF_8);
    }

    String err(int rank) {
        return new String(bytes(rank, true), UTF_8);
    }

    StepIo.Exited exit(int rank) {
        return events.stream()
                .filter(event -> event instanceof StepIo.Exited exited && exited.rank() == rank)
                .map(StepIo.Exited.class::cast)
                .findFirst()
                .orElseThrow();
    }
}
