package io.karve.cli.main;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.Allotment;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepTurn;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What the rehearsal's commands are told. */
final class CannedReplies implements Receiver {
    private static final JobId JOB = new JobId(1);

    @Override
    public Vocabulary vocabulary() {
        return new Vocabulary(GatewayCall.class, StepCall.class);
    }

    @Override
    public Object answer(Link link, Call<?> call) {
        return to(call);
    }

    static Object to(Call<?> call) {
        return switch (call) {
            case GatewayCall.Submit _ -> new GatewayCall.Submitted(JOB, List.of());
            case GatewayCall.AwaitJob _, GatewayCall.ReleaseAllocation _ -> job();
            case GatewayCall.ListJobs _ -> new GatewayCall.Jobs(Instant.now(), List.of(job()));
            case GatewayCall.KeepAllocation keep
            when keep.seen() == Allotment.Stage.NEW ->
                new Allotment(Allotment.Stage.GRANTED, job(), Environment.of(Map.of("SLURM_JOB_ID", "1")));
            case GatewayCall.History _ ->
                new GatewayCall.Records(Instant.now(), List.of(new JobRecord(job(), List.of())), null);
            case GatewayCall.ChangeJobs _ -> new GatewayCall.Changed(List.of());
            case GatewayCall.DescribeCluster _ -> cluster();
            case GatewayCall.WhoAmI _ -> new GatewayCall.Identity(job().owner(), false);
            case GatewayCall.ReadOutput _ -> new GatewayCall.Output(Bytes.EMPTY, Phase.COMPLETED);
            case GatewayCall.Explain _ -> new GatewayCall.Explanation(List.of(""));
            case StepTurn.PlaceStep place ->
                new StepTurn.Placement(new StepCall.Layout(
                        new StepId(new Attempt(JOB, 1), 0),
                        place.wishes().getFirst().options(),
                        List.of(new StepCall.Part("n1", IndexSet.of(0), IndexSet.of(0), Memory.NONE, IndexSet.EMPTY))));
            case StepIo.ReadStep _ ->
                new StepIo.Events(
                        List.of(
                                new StepIo.Printed(0, false, Bytes.of("\n")),
                                new StepIo.Exited(0, Exit.SUCCESS, false)),
                        true);
            case StepIo.WriteStep _ -> new StepIo.Written(0, false);
            case StepCall<?> _ -> new Call.Done();
            default -> throw new CallException(CallException.Kind.NOT_FOUND, "not rehearsed");
        };
    }

    private static ClusterView cluster() {
        var core = new Hardware.Core(0, 0, IndexSet.of(0));
        var hardware = new Hardware(List.of(core), new Memory(1), List.of(new Hardware.Gpu("", 0, "")));
        var all = new ClusterView.Amount(1, new Memory(1), IndexSet.of(0), Resources.NONE);
        var node = new ClusterView.Node(
                "n1",
                "",
                hardware,
                all,
                all,
                List.of(),
                true,
                false,
                ClusterView.Reserved.NO,
                null,
                ClusterView.Rebooting.NO,
                ClusterView.Powering.ON,
                null,
                Memory.NONE);
        var partition = PartitionConfig.open("main", true, List.of("n1"), TimeLimit.UNLIMITED, false);
        return new ClusterView("karve", List.of(partition), List.of(node), List.of());
    }

    private static JobView job() {
        Instant now = Instant.now();
        return new JobView(
                JOB,
                "",
                "job",
                new Owner("user", 1, 1, "user"),
                "main",
                Phase.COMPLETED,
                "None",
                "",
                0,
                Map.of(),
                new JobView.Size(1, 1, 1, new Memory(1), 0),
                TimeLimit.UNLIMITED,
                new JobView.Times(now, now, now),
                List.of("n1"),
                null,
                Exit.SUCCESS,
                null,
                0,
                new JobFiles("/", "", "", "", false),
                "n1");
    }
}
