package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.node.energy.Rapl;
import io.karve.node.keeper.cgroup.Cgroups;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.image.Images;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.CommandPath;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Scratch;
import io.karve.node.keeper.launch.Users;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.node.keeper.pmi.StepPmi;
import io.karve.node.keeper.steps.Backlog;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.usage.Gauges;
import io.karve.node.keeper.usage.Sensors;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbandonedStepTest {
    @Test
    void stepWhoseClientStaysSilentIsKilled(@TempDir Path folder) throws IOException {
        Owner self = Users.find(Long.toString(ThisProcess.UID)).orElseThrow();
        var attempt = new Attempt(new JobId(1), 1);
        var share = new Share("n1", "boot", IndexSet.of(0), 1, new Memory(1), IndexSet.EMPTY, 1);
        var launch = new Launch(
                attempt,
                self,
                "",
                "",
                "",
                Map.of(),
                new Allocation(List.of(share)),
                Map.of(),
                TimeLimit.UNLIMITED,
                Duration.ZERO,
                10,
                0,
                new JobFiles("/", "", "", "", false),
                "",
                "",
                List.of());
        // No cgroup can have this name, so processes are tracked without one.
        Cgroups none =
                Cgroups.open(folder, "x".repeat(5000), ProcessHandle.current().pid());
        var steps = new Steps(
                launch,
                new Enclosure(
                        none.of(attempt),
                        null,
                        new Gauges(
                                none.of(attempt),
                                new Sensors(Rapl.of(Path.of("/nonexistent"))),
                                Gauges.Stake.NONE,
                                false)),
                Journal.of(folder, attempt),
                new Steps.Site(
                        new CommandPath(null),
                        Duration.ofMillis(200),
                        new Backlog(1 << 20),
                        StepPmi.Site.of(folder, 1 << 20)),
                Environment.EMPTY,
                new Containers(
                        new Containers.Site(
                                new Images(null, folder), null, folder, List.of(), List.of(), new Scratch(folder)),
                        new ToKeeper.Hold(launch, share, new ToKeeper.Confinement(IndexSet.EMPTY, List.of(), 1)),
                        Journal.of(folder, attempt),
                        History.NONE),
                launch.maxProcesses());
        var program = StepProgram.plain(List.of("sleep", "100"), Environment.EMPTY, "/", false, ProcessLimits.DEFAULT);

        steps.spawn(new KeeperCall.SpawnStep(
                new StepId(attempt, 0),
                "sleep",
                1,
                KeeperCall.Bounds.NONE,
                program,
                List.of(TestStep.task(0, false, null, null)),
                null));

        assertThat(steps.ends()).extracting(End.StepEnd::cause).containsExactly(End.Cause.STOPPED);
    }
}
