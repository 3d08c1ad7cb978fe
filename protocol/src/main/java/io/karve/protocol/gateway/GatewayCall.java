package io.karve.protocol.gateway;

import io.karve.core.job.Exit;
import io.karve.core.job.Flag;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.node.AfterReboot;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.keeper.SignalTarget;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.overview.ApplicationList;
import io.karve.protocol.overview.ClusterSummary;
import io.karve.protocol.overview.Lookback;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.overview.PlanView;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeFigures;
import io.karve.protocol.samples.Series;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.RunningStep;
import io.karve.protocol.step.Visit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The gateway's API. Who is calling is never part of a call: the way in supplies it. */
public sealed interface GatewayCall<R> extends Call<R> {
    /** A call is a POST of its JSON to {@code API/namespaces/NAMESPACE/RESOURCE}. */
    String API = "/apis/gateway.karve.io/v1";

    /** The resource that RBAC sees for a call: its name in lower case. */
    static String resource(Class<?> call) {
        return call.getSimpleName().toLowerCase(Locale.ROOT);
    }

    /** Whether the answer grows with the cluster, so that one user's calls should take turns. */
    static boolean lists(GatewayCall<?> call) {
        return call instanceof ListJobs
                || call instanceof History
                || call instanceof ListPriorities
                || call instanceof DescribeCluster;
    }

    /** The key is 32 random hex digits; a repeat with the same key gives the same job. */
    record Submit(String key, Submission submission) implements GatewayCall<Submitted> {}

    record Submitted(JobId id, List<String> warnings) {}

    /** Checks a submission and says when it would start, making nothing. */
    record TestSubmit(Submission submission) implements GatewayCall<Forecast> {}

    /** The start is absent where it hangs on a job with no time limit or on a node that is down. */
    record Forecast(@Nullable Instant start, String partition, List<String> nodes, int cpus) {}

    /** Jobs whose resource still exists, ended ones too, by id. Estimates cost a plan of the whole queue. With {@code brief}, those that {@link BriefJobs} can hold may come in that form. */
    record ListJobs(JobFilter filter, boolean estimates, boolean brief) implements GatewayCall<Jobs> {
        public ListJobs(JobFilter filter, boolean estimates) {
            this(filter, estimates, false);
        }
    }

    record Jobs(Instant now, List<JobView> jobs, @Nullable BriefJobs brief) {
        public Jobs(Instant now, List<JobView> jobs) {
            this(now, jobs, null);
        }

        /** Of both forms, by id. */
        public List<JobView> all() {
            var all = new ArrayList<>(jobs);
            if (brief != null) {
                all.addAll(brief.views());
                all.sort(Comparator.comparing(JobView::id));
            }
            return all;
        }
    }

    /** The steps that run in these jobs now. */
    record ListSteps(List<JobId> jobs) implements GatewayCall<Steps> {}

    /** The unreachable jobs are those whose first node did not answer. */
    record Steps(List<RunningStep> steps, List<JobId> unreachable) {}

    /** Answers when the job has ended, or after the longest wait. Knows jobs whose resource is gone. */
    record AwaitJob(JobId id) implements GatewayCall<JobView> {}

    /**
     * Answers once the change is stored. A filter without ids passes over the jobs that the caller may not change. The
     * key makes a repeated requeue or update count once.
     */
    record ChangeJobs(String key, JobFilter filter, JobChange change, Map<String, String> fields)
            implements GatewayCall<Changed> {
        public ChangeJobs(String key, JobFilter filter, JobChange change) {
            this(key, filter, change, Map.of());
        }
    }

    /** Answers once the nodes have sent it, once for each key. A filter without ids passes over jobs that are not running. */
    record SignalJobs(String key, JobFilter filter, int signal, SignalTarget target) implements GatewayCall<Changed> {}

    enum JobChange {
        CANCEL,
        HOLD,
        /** One that the owner may release, even if an admin sets it. */
        USER_HOLD,
        RELEASE,
        REQUEUE,
        REQUEUE_HOLD,
        /** For admins, as is RESUME. */
        SUSPEND,
        RESUME,
        /** Sets the fields. An empty text unsets one, and a time limit with a sign is a step. */
        UPDATE,
        CHECKPOINT,
        /** A checkpoint and a requeue. The field exclude has the nodes to keep off, if not those that the job has. */
        MIGRATE
    }

    /** The jobs that were not changed. Cancelling a job that has ended is no failure. */
    record Changed(List<Unchanged> failures) {}

    record Unchanged(JobId id, CallException.Problem problem) {}

    /** What srun, salloc and sattach ask about one job. For its owner and admins. */
    sealed interface Interactive<R> extends GatewayCall<R> {
        JobId id();
    }

    /** Renews the lease on an interactive job. Answers when its stage is not the one seen, or after the longest wait. */
    record KeepAllocation(JobId id, Allotment.Stage seen) implements Interactive<Allotment> {}

    /** Ends an interactive job with its command's exit. With none the command has gone, which cancels what it held. */
    record ReleaseAllocation(JobId id, @Nullable Exit exit) implements Interactive<JobView> {}

    /** Admins may only look. */
    record VisitStep(JobId id, int step, String node, Visit visit) implements Interactive<Glimpse> {}

    /** All but the listing are for admins. */
    sealed interface AboutReservations<R> extends GatewayCall<R> {}

    /** Those that have not ended, oldest first. */
    record ListReservations() implements AboutReservations<Reservations> {}

    record Reservations(List<ReservationView> reservations) {}

    /** With an empty name it is given one. A repeat with the same key makes no other. */
    record CreateReservation(String key, String name, ReservationEdit edit) implements AboutReservations<Named> {}

    record Named(String name) {}

    record UpdateReservation(String name, ReservationEdit edit) implements AboutReservations<Call.Done> {}

    record DeleteReservation(String name) implements AboutReservations<Call.Done> {}

    /** An empty user is the caller. Only an admin may name another, and nobody writes another's. */
    sealed interface AboutCrontab<R> extends GatewayCall<R> {}

    record ReadCrontab(String user) implements AboutCrontab<CrontabText> {}

    /** The text is absent if the user has none. The note says why its last tick has no job. */
    record CrontabText(@Nullable String text, @Nullable String note) {}

    record WriteCrontab(String text) implements AboutCrontab<Call.Done> {}

    record RemoveCrontab(String user) implements AboutCrontab<Call.Done> {}

    record DescribeTopology() implements GatewayCall<Network> {}

    record Network(List<SwitchView> switches) {}

    record DescribeCluster() implements GatewayCall<ClusterView> {}

    record DescribeSettings() implements GatewayCall<SiteSettings> {}

    /** The values are by the names of slurm.conf. Two ways lead to one cluster if they give the same instance. */
    record SiteSettings(Instant now, String cluster, String instance, Map<String, String> values) {}

    /** What these jobs hold on each of their nodes. */
    record ListPlaces(List<JobId> jobs) implements GatewayCall<Places> {}

    record Places(List<Place> places) {}

    record Place(JobId job, String node, IndexSet cores, Memory memory, IndexSet gpus) {}

    /** For admins. */
    record ChangeNodes(List<String> nodes, NodeChange change, String reason) implements GatewayCall<Call.Done> {}

    enum NodeChange {
        DRAIN,
        DOWN,
        RESUME,
        CANCEL_REBOOT,
        POWER_DOWN,
        POWER_DOWN_ASAP,
        POWER_UP
    }

    /** For admins. Answers once the request is stored. */
    record RebootNodes(List<String> nodes, boolean asap, AfterReboot next, String reason)
            implements GatewayCall<Call.Done> {}

    /** The latest changes of state of these nodes, or with none of all, oldest first. */
    record NodeHistory(List<String> nodes) implements GatewayCall<NodeLog> {}

    record NodeLog(List<NodeLogLine> lines) {}

    record NodeLogLine(String node, Instant time, String state, String reason, String by) {}

    /**
     * Accounting records of jobs that were waiting or running between the two times, live ones too, by id: each job's
     * last attempt, or all. They come a page at a time.
     */
    record History(
            JobFilter filter,
            @Nullable Instant from,
            @Nullable Instant to,
            boolean allAttempts,
            @Nullable Bookmark bookmark)
            implements GatewayCall<Records> {
        public History(JobFilter filter, @Nullable Instant from, @Nullable Instant to, boolean allAttempts) {
            this(filter, from, to, allAttempts, null);
        }

        public History at(Bookmark page) {
            return new History(filter, from, to, allAttempts, page);
        }
    }

    /** A page may be empty and still have a next. */
    record Records(
            Instant now, List<JobRecord> records, @Nullable Bookmark next) {}

    /** Where a page begins, and the id of the last stored job that was known to match, or 0. */
    record Bookmark(JobId after, long lastMatch) {}

    /** One record, with the steps that run now and what has been used so far. NOT_FOUND unless the job runs. */
    record MeasureJob(JobId id) implements GatewayCall<Records> {}

    /** For admins. A piece of the copy of SQLite's file that the key names, or no bytes while that is being made. */
    record ReadBackup(String key, long offset) implements GatewayCall<BackupPiece> {}

    record BackupPiece(Bytes bytes, boolean last) {}

    /** For admins. Ended jobs of another scheduler, with ids from {@link JobId#FIRST_IMPORTED}. A repeat adds nothing. */
    record ImportHistory(List<JobRecord> records) implements GatewayCall<Imported> {
        public static final int MOST_RECORDS = 2000;
    }

    record Imported(int added) {}

    /** For the job's owner and admins. */
    record ReadScript(JobId id) implements GatewayCall<Script> {}

    record Script(Bytes bytes) {}

    /** For the job's owner and admins. With {@code follow}, waits for bytes past the offset or for the job's end. */
    record ReadOutput(JobId id, boolean stderr, long offset, boolean follow) implements GatewayCall<Output> {}

    /** The phase is from before the read, so no bytes and a final phase mean that all was read. */
    record Output(Bytes bytes, Phase phase) {}

    /** As sbatch with no options would submit this script. Times in it are in the zone, such as Europe/Oslo. */
    record SubmitScript(String key, String script, String zone) implements GatewayCall<Submitted> {}

    record TestScript(String script, String zone) implements GatewayCall<Forecast> {}

    /** One of the dashboard's files. */
    record ReadAsset(String name) implements GatewayCall<Asset> {}

    record Asset(String type, Bytes bytes) {}

    record Explain(JobId id) implements GatewayCall<Explanation> {}

    /** Of running and ended jobs. Others, and whole arrays, have no flags. */
    record ReadWaste(List<JobId> jobs) implements GatewayCall<Wasters> {
        public static final int MOST = 200;
    }

    /** Those that have a flag. */
    record Wasters(List<Waster> jobs) {}

    record Waster(JobId id, List<Flag> flags) {}

    /** Whole sentences, a line each. */
    record Explanation(List<String> lines) {}

    /** For admins. Looks over the cluster, and has each connected agent look over its host. */
    record Diagnose() implements GatewayCall<Diagnosis> {}

    /** No findings mean that all is well. {@code inspected} counts the nodes that answered. */
    record Diagnosis(int inspected, List<Finding> findings) {}

    /** The nodes are all that have this problem, in host list order; none for a problem of the whole cluster. */
    record Finding(List<String> nodes, String problem, String fix) {}

    /** The times are as the user wrote them, since they are in the site's zone. */
    record ReportUsage(@Nullable String start, @Nullable String end) implements GatewayCall<UsageReport> {}

    /** What the nodes have sampled. Anyone may ask. A series comes in the finest steps that reach as far back as its span. */
    sealed interface AboutSamples<R> extends GatewayCall<R> {}

    /** These metrics, or with none all. */
    record ReadNodeFigures(List<Metric> metrics) implements AboutSamples<NodeFigures> {}

    record ReadNodeSeries(String node, Duration span) implements AboutSamples<Series> {}

    /** Each figure is the sum over the compute nodes that measured it. */
    record ReadClusterSeries(Duration span) implements AboutSamples<Series> {}

    /** Of the job's last attempt, running or ended, summed over its nodes. An array has none, but each task has. */
    record ReadJobSeries(JobId id) implements AboutSamples<JobSeries> {}

    /** The request is what the job holds or held of CPU, MEMORY and GPU. A job too short for a sample has no points. */
    record JobSeries(JobView job, Map<Metric, Double> request, Series series) {}

    record ReadStatistics() implements GatewayCall<Statistics> {}

    /** For admins. */
    record ResetStatistics() implements GatewayCall<Call.Done> {}

    /** The users are those whose accounts by group are wanted too. */
    record DescribeAccounts(List<String> users) implements GatewayCall<AccountsView> {}

    /** For admins and coordinators. Without {@code commit} it only says what would change. */
    record EditSite(SiteEdit edit, boolean commit) implements GatewayCall<Edited> {}

    /** A line for each thing that differs from before. */
    record Edited(List<String> lines) {}

    /** An empty list allows all. A user is a name or a uid. */
    record ListPriorities(List<JobId> ids, List<String> users) implements GatewayCall<PriorityList> {}

    /** The caller and these users have lines even if they have used nothing. */
    record ListShares(List<String> users) implements GatewayCall<ShareList> {}

    record ReadConventions() implements GatewayCall<Conventions> {}

    /** The dialect of qsub and its fellows, where their words do not tell. */
    record Conventions(Dialect qsub) {}

    /** Who the gateway takes the caller for. */
    record WhoAmI() implements GatewayCall<Identity> {}

    /** An admin with a kubeconfig may have no Unix user. */
    record Identity(@Nullable Owner user, boolean admin) {}

    /** Summaries and pages, which callers share for a moment. An empty partition or reason stands for all. */
    sealed interface AboutOverview<R> extends GatewayCall<R> {}

    record SummariseCluster() implements AboutOverview<ClusterSummary> {}

    record MapNodes(String partition) implements AboutOverview<NodeMap> {}

    record DescribeNode(String name) implements AboutOverview<NodeDetail> {}

    record PageQueue(
            JobFilter filter,
            String words,
            List<Phase> phases,
            String reason,
            QueuePage.QueueOrder order,
            boolean descending,
            int skip,
            int most)
            implements AboutOverview<QueuePage> {}

    record EstimateStarts(List<JobId> jobs) implements AboutOverview<ExpectedStarts> {}

    record ExpectedStarts(List<ExpectedStart> starts) {}

    record ExpectedStart(JobId job, Instant at, boolean reserved) {}

    /** Of the default partition if none is named, and without a span for one that shows what is planned. */
    record ReadPlan(String partition, @Nullable Duration span, int skip) implements AboutOverview<PlanView> {}

    record ReadUtilisation(boolean byMonth) implements AboutOverview<Utilisation> {}

    record SummariseUse(Lookback period) implements AboutOverview<UseSummary> {}

    /** Of those whose name contains the text, and first of the one that is called just that. */
    record ProfileApplications(Lookback period, String named) implements AboutOverview<ApplicationList> {}

    /** Of the last day. */
    record CountEnds() implements AboutOverview<EndCounts> {}

    record EndCounts(Map<Phase, Long> phases) {}
}
