package io.karve.cli.command;

import io.karve.core.job.Usage;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.step.StepCall;
import java.util.List;
import java.util.Map;

/** The way to the cluster: the node's socket or a kubeconfig. It connects at the first call. */
public interface Gateway {
    /** Repeats the call for a while if the cluster cannot be reached, then says "Unable to contact slurm controller". */
    <R> R call(GatewayCall<R> call);

    /** Repeats the call for as long as it takes, for commands that wait: {@code sbatch --wait}, {@code logs -f}. */
    <R> R callPatiently(GatewayCall<R> call);

    /** Repeats the call for as long as a step outlives its client. */
    <R> R callStep(StepCall<R> call);

    /** Those in the queue, where ended ones stay for some minutes. */
    default List<JobView> jobs(JobFilter filter) {
        return call(new GatewayCall.ListJobs(filter, false)).jobs();
    }

    /** Gives the jobs that were not changed. */
    default List<GatewayCall.Unchanged> change(
            JobFilter jobs, GatewayCall.JobChange change, Map<String, String> fields) {
        return call(new GatewayCall.ChangeJobs(RetryKey.next(), jobs, change, fields))
                .failures();
    }

    default List<GatewayCall.Unchanged> change(JobFilter jobs, GatewayCall.JobChange change) {
        return change(jobs, change, Map.of());
    }

    /** Of a job that runs. Its nodes are asked. */
    default Usage usageSoFar(JobId id) {
        return call(new GatewayCall.MeasureJob(id)).records().getFirst().usage();
    }

    /** Whether this is a node's socket, so that the caller's folder and environment mean something to jobs. */
    boolean isLocal();

    /** Asks who answers, without a repeat where the way is a context. NOT_FOUND if there is no Karve for this caller. */
    default GatewayCall.SiteSettings greet() {
        return call(new GatewayCall.DescribeSettings());
    }

    /** The kubeconfig's contexts by name, the current one first. Where there is a kubeconfig, this needs a process of its own. */
    Map<String, Gateway> contexts(Caller caller);

    /** The variables that lead a command to the same cluster, in a program that this one starts. */
    default Environment signposts() {
        return Environment.EMPTY;
    }
}
