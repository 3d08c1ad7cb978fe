package io.karve.cli.multicluster;

import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** What several clusters said to a question that changes nothing, put to all at once. Both maps are in the members' order. */
record Poll<T>(Map<Member, T> answers, Map<Member, CallException> failures) {
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** A cluster that is still silent at the deadline is left behind. */
    static <T> Poll<T> of(List<Member> members, Function<Member, T> question) {
        var asked = new LinkedHashMap<Member, CompletableFuture<T>>();
        for (Member member : members) {
            asked.put(
                    member,
                    CompletableFuture.supplyAsync(
                                    () -> question.apply(member),
                                    Thread.ofPlatform().daemon()::start)
                            .orTimeout(DEADLINE.toMillis(), TimeUnit.MILLISECONDS));
        }
        var poll = new Poll<T>(new LinkedHashMap<>(), new LinkedHashMap<>());
        asked.forEach((member, answer) -> {
            try {
                poll.answers.put(member, answer.join());
            } catch (CompletionException e) {
                poll.failures.put(member, failure(e));
            }
        });
        return poll;
    }

    private static CallException failure(CompletionException e) {
        return switch (e.getCause()) {
            case CallException refusal -> refusal;
            case TimeoutException _ ->
                new CallException(CallException.Kind.UNAVAILABLE, "no answer in " + DEADLINE.toSeconds() + " s");
            case RuntimeException fault -> throw fault;
            case null, default -> throw e;
        };
    }

    static String describe(Member member, RuntimeException failure) {
        return "cluster " + member.name() + ": " + failure.getMessage();
    }
}
