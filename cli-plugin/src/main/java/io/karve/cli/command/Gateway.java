package io.karve.cli.command;

import io.karve.jobspec.value.Environment;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.step.StepCall;
import java.util.Map;

/** The way to the cluster: the node's socket or a kubeconfig. It connects at the first call. */
public interface Gateway {
    /** Repeats the call for a while if the cluster cannot be reached, then says "Unable to contact slurm controller". */
    <R> R call(GatewayCall<R> call);

    /** Repeats the call for as long as it takes, for commands that wait: {@code sbatch --wait}, {@code logs -f}. */
    <R> R callPatiently(GatewayCall<R> call);

    /** Repeats the call for as long as a step outlives its client. */
    <R> R callStep(StepCall<R> call);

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
