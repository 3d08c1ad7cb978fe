package io.karve.operator.gateway;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.Backups;
import io.karve.operator.accounts.AccountListing;
import io.karve.operator.accounts.SiteEdits;
import io.karve.operator.assets.Assets;
import io.karve.operator.cron.CrontabCalls;
import io.karve.operator.doctor.Doctor;
import io.karve.operator.identity.Caller;
import io.karve.operator.loop.Loop;
import io.karve.operator.meters.Tallies;
import io.karve.operator.overview.Overviews;
import io.karve.operator.priority.PriorityCalls;
import io.karve.operator.reservations.ReservationCalls;
import io.karve.operator.samples.SampleCalls;
import io.karve.operator.waste.WasteWatch;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Says who a caller is, and passes each call to the part that answers it. Calls may block. */
public record Gateway(
        Turns turns,
        Callers callers,
        Submissions submissions,
        JobQueries queries,
        StepQueries steps,
        JobChanges changes,
        JobSignals signals,
        Outputs outputs,
        Allocations allocations,
        ClusterCalls cluster,
        ReservationCalls reservations,
        CrontabCalls crontabs,
        ReportCalls reports,
        Overviews overviews,
        LiveUsage live,
        SampleCalls samples,
        WasteWatch waste,
        Backups backups,
        HistoryImport imports,
        AccountListing accounts,
        SiteEdits edits,
        PriorityCalls priorities,
        Doctor doctor) {
    public Object answer(Caller caller, GatewayCall<?> call) {
        boolean sleeps = call instanceof GatewayCall.AwaitJob
                || call instanceof GatewayCall.Interactive
                || (call instanceof GatewayCall.ReadOutput read && read.follow());
        Supplier<Object> work = () -> pass(caller, call);
        long began = System.nanoTime();
        try {
            return sleeps ? turns.asleep(caller.name(), work) : turns.working(caller.name(), work);
        } finally {
            Tallies.current()
                    .call(GatewayCall.resource(call.getClass()), caller.name(), sleeps ? 0 : System.nanoTime() - began);
        }
    }

    private GatewayCall.Explanation explain(JobId id) {
        var lines = new ArrayList<>(queries.explain(id).lines());
        waste.read(List.of(id)).jobs().forEach(job -> job.flags().forEach(flag -> lines.add(flag.words())));
        return new GatewayCall.Explanation(lines);
    }

    private Object pass(Caller caller, GatewayCall<?> call) {
        try {
            return switch (call) {
                case GatewayCall.Submit submit -> submissions.submit(caller, submit);
                case GatewayCall.TestSubmit test -> submissions.test(caller, test.submission());
                case GatewayCall.SubmitScript typed ->
                    TypedScript.of(typed.script(), typed.zone()).submit(typed.key(), caller, submissions);
                case GatewayCall.TestScript typed ->
                    submissions.test(
                            caller, TypedScript.of(typed.script(), typed.zone()).submission());
                case GatewayCall.ReadAsset read -> Assets.read(read);
                case GatewayCall.ListJobs list -> queries.list(list);
                case GatewayCall.ListSteps list -> steps.list(list);
                case GatewayCall.AwaitJob await -> queries.await(await.id());
                case GatewayCall.History history -> queries.history(history);
                case GatewayCall.MeasureJob measure ->
                    new GatewayCall.Records(Loop.now(), List.of(live.of(measure.id())), null);
                case GatewayCall.ReadBackup read -> {
                    caller.requireAdmin("back up the records");
                    yield backups.read(read);
                }
                case GatewayCall.ImportHistory given -> imports.add(caller, given.records());
                case GatewayCall.Explain explain -> explain(explain.id());
                case GatewayCall.ReadWaste read -> waste.read(read.jobs());
                case GatewayCall.ChangeJobs change -> changes.apply(caller, change);
                case GatewayCall.SignalJobs signal -> signals.send(caller, signal);
                case GatewayCall.ReadScript read -> outputs.script(caller, read.id());
                case GatewayCall.ReadOutput read -> outputs.output(caller, read);
                case GatewayCall.Interactive<?> interactive -> allocations.answer(caller, interactive);
                case GatewayCall.AboutReservations<?> about -> reservations.answer(caller, about);
                case GatewayCall.AboutCrontab<?> about -> crontabs.answer(caller, about);
                case GatewayCall.AboutOverview<?> about -> overviews.answer(about);
                case GatewayCall.DescribeTopology _ -> cluster.network();
                case GatewayCall.ReadConventions _ -> cluster.conventions();
                case GatewayCall.DescribeCluster _ -> cluster.describe();
                case GatewayCall.DescribeSettings _ -> cluster.settings();
                case GatewayCall.ListPlaces list -> steps.places(list);
                case GatewayCall.RebootNodes reboot -> cluster.reboot(caller, reboot);
                case GatewayCall.NodeHistory history -> cluster.history(history);
                case GatewayCall.ChangeNodes change -> cluster.change(caller, change);
                case GatewayCall.ReportUsage usage -> reports.usage(usage);
                case GatewayCall.AboutSamples<?> about -> samples.answer(about);
                case GatewayCall.ReadStatistics _ -> reports.statistics();
                case GatewayCall.ResetStatistics _ -> reports.reset(caller);
                case GatewayCall.DescribeAccounts describe -> accounts.describe(describe.users());
                case GatewayCall.EditSite edit -> edits.apply(caller, edit);
                case GatewayCall.ListPriorities list -> priorities.priorities(list);
                case GatewayCall.ListShares list -> priorities.shares(caller, list);
                case GatewayCall.Diagnose _ -> doctor.diagnose(caller);
                case GatewayCall.WhoAmI _ ->
                    new GatewayCall.Identity(caller.unixUser().get().orElse(null), caller.admin());
            };
        } catch (InvalidInputException e) {
            throw new CallException(CallException.Kind.INVALID, String.valueOf(e.getMessage()));
        }
    }
}
