package io.karve.cli.multicluster;

import io.karve.cli.command.Gateway;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Picks the cluster on which a job would start first, and of equals the one that was named first. */
public final class Soonest {
    private Soonest() {}

    /** Nothing is submitted. The clusters that cannot take the job go to {@code warn}, unless none can. */
    public static Member among(List<Member> members, Function<Gateway, Submission> job, Consumer<String> warn) {
        if (members.size() == 1) {
            return members.getFirst();
        }
        Map<Member, Submission> jobs =
                members.stream().collect(Collectors.toMap(member -> member, member -> job.apply(member.gateway())));
        Poll<Duration> poll =
                Poll.of(members, member -> waitOn(member.gateway(), Objects.requireNonNull(jobs.get(member))));
        List<String> problems = poll.failures().entrySet().stream()
                .map(failure -> Poll.describe(failure.getKey(), failure.getValue()))
                .toList();
        Member soonest = poll.answers().entrySet().stream()
                .reduce((first, next) -> next.getValue().compareTo(first.getValue()) < 0 ? next : first)
                .orElseThrow(() -> new CallException(
                        CallException.Kind.INVALID, "no cluster takes the job:\n" + String.join("\n", problems)))
                .getKey();
        problems.forEach(warn);
        return soonest;
    }

    /** By the cluster's own clock, which is read afterwards so that a start at once is no wait. */
    private static Duration waitOn(Gateway gateway, Submission job) {
        Instant start = gateway.call(new GatewayCall.TestSubmit(job)).start();
        if (start == null) {
            return ChronoUnit.FOREVER.getDuration();
        }
        Duration wait = Duration.between(gateway.greet().now(), start);
        return wait.isPositive() ? wait : Duration.ZERO;
    }
}
