package io.karve.node.keeper;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Owner;
import io.karve.core.job.Sharing;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.node.keeper.jobs.Jobs;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.MpiService;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.StepTurn;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Runs an empty job and step through the whole keeper before any real one, so that the first job does not wait for
 * classes to load, call sites to link and code to be compiled.
 */
final class Rehearsal implements Receiver {
    private static final int ROUNDS = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final BlockingQueue<Holding> ends = new LinkedBlockingQueue<>();

    private Rehearsal() {}

    /** The jobs must have a journal of their own. */
    static void perform(Jobs jobs) throws IOException, InterruptedException {
        Pipe orders = Pipe.open();
        Pipe reports = Pipe.open();
        new Desk(jobs, () -> {}).serve(streams(orders, reports));
        var rehearsal = new Rehearsal();
        try (var link = Link.open(streams(reports, orders), Link.Limits.TRUSTED, rehearsal)) {
            Owner self = link.call(new HostCall.FindUser(Long.toString(ThisProcess.UID)));
            for (int round = 0; round < ROUNDS; round++) {
                // No real job has the id 0.
                rehearsal.run(link, hold(new Attempt(new JobId(0), round), self));
            }
        } finally {
            jobs.shutDown();
        }
    }

    private void run(Link link, ToKeeper.Hold hold) throws InterruptedException {
        Attempt attempt = hold.launch().attempt();
        var step = new StepId(attempt, 0);
        var environment = Environment.of(Map.of("A", "b"));
        var program = StepProgram.plain(List.of("echo"), environment, "/", false, ProcessLimits.DEFAULT);
        var batch = new Batch(Bytes.of("#!/bin/sh\n"), List.of(), environment, false, ProcessLimits.DEFAULT);
        link.send(new ToKeeper.Foretell(hold, batch));
        link.send(hold);
        link.call(new KeeperCall.Queue<>(
                attempt,
                new StepTurn.PlaceStep(
                        attempt.job(),
                        "",
                        List.of(new StepTurn.Wish(0, Map.of("name", "echo"))),
                        Sharing.DEFAULT,
                        Duration.ZERO)));
        link.call(new KeeperCall.SpawnStep(
                step,
                "",
                1,
                KeeperCall.Bounds.NONE,
                program,
                List.of(new KeeperCall.Task(0, environment, KeeperCall.Setup.NONE, true, null, null, null)),
                new MpiWorld("", List.of(""), List.of(IndexSet.of(0, 1)), 0, 2, MpiService.PORTS)));
        link.call(new StepIo.WriteStep("", step, 0, Bytes.EMPTY, true));
        link.call(new StepIo.ReadStep("", step, 0));
        link.call(new StepIo.CloseStep("", step));
        link.call(new KeeperCall.Queue<>(attempt, new StepTurn.ReleaseStep(step)));
        link.send(new ToKeeper.Run(attempt, batch));
        ends.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        link.send(new ToKeeper.Drop(attempt));
    }

    private static ToKeeper.Hold hold(Attempt attempt, Owner self) throws IOException {
        IndexSet cpus = Processes.ownCpus();
        var share = new Share("", "", cpus, 1, new Memory(64), IndexSet.EMPTY, 1);
        var files = new JobFiles("/", "/dev/null", "/dev/null", "/dev/null", false);
        var launch = new Launch(
                attempt,
                self,
                "",
                "",
                "",
                Map.of("name", "rehearsal"),
                new Allocation(List.of(share)),
                Map.of(),
                new TimeLimit(PATIENCE.toSeconds()),
                Duration.ZERO,
                64,
                0,
                files,
                "",
                "",
                List.of());
        return new ToKeeper.Hold(launch, share, new ToKeeper.Confinement(cpus, List.of(), 1));
    }

    private static Link.Streams streams(Pipe in, Pipe out) {
        return new Link.Streams(Channels.newInputStream(in.source()), Channels.newOutputStream(out.sink()), () -> {
            in.source().close();
            out.sink().close();
        });
    }

    @Override
    public Vocabulary vocabulary() {
        return new Vocabulary(FromKeeper.class);
    }

    @Override
    public void receive(Link link, Notice notice) {
        if (notice instanceof FromKeeper.Progress(Holding holding) && holding.stage() == Holding.Stage.ENDED) {
            ends.add(holding);
        }
    }
}
