package io.karve.node.agent;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Sharing;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.NodeEvent;
import io.karve.core.node.NodeMachine;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.node.agent.environment.JobEnvironment;
import io.karve.node.agent.held.HeldJob;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Message;
import io.karve.protocol.step.PeerCall;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.StepTurn;
import io.karve.protocol.step.TaskOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes a made-up job through the codec and the pure code at start, so that the first real job finds them loaded and compiled. */
final class Rehearsal {
    private static final int ROUNDS = 5;
    private static final Attempt ATTEMPT = new Attempt(new JobId(0), 0);
    private static final Owner OWNER = new Owner("", 0, 0, "");
    private static final Share SHARE = new Share("n", "", IndexSet.of(0), 1, Memory.NONE, IndexSet.EMPTY, 1);
    private static final Map<String, String> OPTIONS = Map.of("tasks", "1");
    private static final Batch BATCH =
            new Batch(Bytes.EMPTY, List.of(), Environment.of(OPTIONS), false, ProcessLimits.DEFAULT);
    private static final Launch LAUNCH = new Launch(
            ATTEMPT,
            OWNER,
            "",
            "",
            "",
            OPTIONS,
            new Allocation(List.of(SHARE)),
            Map.of(),
            TimeLimit.UNLIMITED,
            Duration.ZERO,
            0,
            0,
            new JobFiles("", "", "", "", false),
            "",
            "",
            List.of());

    private Rehearsal() {}

    static void run(JobEnvironment environment) {
        var job = new HeldJob(LAUNCH, SHARE, true);
        try {
            for (int round = 0; round < ROUNDS; round++) {
                submission();
                launch(environment.forScript(job, BATCH.environment()));
                step(environment, job);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void submission() throws IOException {
        var submit = new GatewayCall.Submit("", new Submission(OPTIONS, BATCH, "", ""));
        carry(new ToOperator.Relay<>(OWNER, submit), new GatewayCall.Submitted(ATTEMPT.job(), List.of()));
        carry(new HostCall.FindUser(""), OWNER);
        carry(submit);
    }

    private static void launch(Environment variables) throws IOException {
        var order = new ToNode.OneOrder(0, new Order(ATTEMPT, SHARE, Order.Want.RUN));
        var end = new End(End.Cause.EXITED, Exit.SUCCESS, "", Instant.EPOCH, Instant.EPOCH, List.of());
        var holding = new Holding(ATTEMPT, SHARE, Holding.Stage.ENDED, end);
        var machine = new NodeMachine("", Memory.NONE, 0);
        Stream.of(
                        new NodeEvent.KeeperInventory(List.of()),
                        new NodeEvent.OperatorSaid(order),
                        new NodeEvent.KeeperProgress(holding))
                .forEach(event -> machine.on(event, Instant.EPOCH));
        carry(new ToAgent.Foretell(new ToAgent.Payload(LAUNCH, BATCH)));
        carry(new ToKeeper.Foretell(
                new ToKeeper.Hold(LAUNCH, SHARE, new ToKeeper.Confinement(SHARE.cores(), List.of(), 1)), BATCH));
        carry(new ToAgent.Instruct(order, List.of(new ToAgent.Payload(LAUNCH, BATCH))));
        carry(new ToAgent.Instruct(new ToNode.Forget(0, ATTEMPT), List.of()));
        carry(new ToKeeper.Hold(LAUNCH, SHARE, new ToKeeper.Confinement(SHARE.cores(), List.of(), 1)));
        carry(new ToKeeper.Run(ATTEMPT, new Batch(Bytes.EMPTY, List.of(), variables, false, ProcessLimits.DEFAULT)));
        carry(new FromKeeper.Progress(holding));
        carry(new ToOperator.Report(new FromNode.OneHolding(holding)));
    }

    private static void step(JobEnvironment environment, HeldJob job) throws IOException {

        var id = new StepId(ATTEMPT, 0);
        var layout = new StepCall.Layout(
                id,
                Map.of(),
                List.of(new StepCall.Part(SHARE.node(), SHARE.cores(), SHARE.cores(), Memory.NONE, IndexSet.EMPTY)));
        var program = StepProgram.plain(
                List.of(), environment.forStep(job, layout, 0, Environment.EMPTY), "", false, ProcessLimits.DEFAULT);
        var task = new KeeperCall.Task(0, JobEnvironment.forTask(0, 0), KeeperCall.Setup.NONE, false, null, null, null);
        List<StepIo.Event> events =
                List.of(new StepIo.Printed(0, false, Bytes.EMPTY), new StepIo.Exited(0, Exit.SUCCESS, false));
        carry(
                new KeeperCall.Queue<>(
                        ATTEMPT,
                        new StepTurn.PlaceStep(
                                ATTEMPT.job(),
                                "",
                                List.of(new StepTurn.Wish(0, OPTIONS)),
                                Sharing.DEFAULT,
                                Duration.ZERO)),
                new StepTurn.Placement(layout));
        carry(
                new StepCall.StartStep(
                        "", layout, program, TaskOptions.NONE, IndexSet.EMPTY, null, null, null, List.of()),
                new Call.Done());
        carry(new KeeperCall.SpawnStep(id, "", 1, KeeperCall.Bounds.NONE, program, List.of(task), null));
        carry(new PeerCall<>(0, new StepIo.ReadStep("", id, 0)), new StepIo.Events(events, true));
    }

    private static <R> void carry(Call<R> call, R reply) throws IOException {
        carry(call);
        Codec.binary().decodeReply(Codec.binary().encode(reply), call);
    }

    private static void carry(Message message) throws IOException {
        Codec.binary().decode(Codec.binary().encode(message), message.getClass());
    }
}
