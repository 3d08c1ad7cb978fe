package io.karve.operator.rules;

import io.karve.core.job.Owner;
import io.karve.crds.cluster.SubmitRule;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.agents.UnixUsers;
import io.karve.operator.loop.Loop;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Cluster's rules. They are compiled off the loop, since loading the compiler takes a second. */
public final class SubmitRules {
    private record Compiled(List<Rule> rules, @Nullable String problem) {}

    private static final Compiled NONE = new Compiled(List.of(), null);

    private final Loop loop;
    private final UnixUsers users;
    private List<SubmitRule> source = List.of();
    private volatile CompletableFuture<Compiled> compiled = CompletableFuture.completedFuture(NONE);
    private volatile @Nullable String unread;

    public SubmitRules(Loop loop, UnixUsers users) {
        this.loop = loop;
        this.users = users;
    }

    /** On the loop, where {@code then} runs too, once {@link #problem} is known. */
    public void use(List<SubmitRule> rules, Runnable then) {
        if (!rules.equals(source)) {
            source = rules;
            compiled = CompletableFuture.supplyAsync(
                            () -> compile(rules), Thread.ofVirtual().name("rules")::start)
                    .exceptionally(failure ->
                            new Compiled(List.of(), "the submit rules could not be read: " + failure.getCause()));
        }
        if (isCompiled()) {
            then.run();
        } else {
            var _ = compiled.thenRunAsync(then, loop);
        }
    }

    /** Why the Cluster's terms for taking a job are not known, or null once they are. */
    public void unread(@Nullable String why) {
        unread = why;
    }

    private static Compiled compile(List<SubmitRule> rules) {
        try {
            return new Compiled(rules.stream().map(Rule::of).toList(), null);
        } catch (InvalidInputException e) {
            return new Compiled(List.of(), e.getMessage());
        }
    }

    public boolean isCompiled() {
        return compiled.isDone();
    }

    public @Nullable String problem() {
        return compiled.getNow(NONE).problem();
    }

    /** Off the loop. While any rule is faulty every job is refused, since the rest may let through what it would stop. */
    public Judge judgeFor(Supplier<Collection<Owner>> owners) {
        CompletableFuture<Compiled> latest = compiled;
        Compiled present =
                latest.isDone() ? latest.join() : Loop.await(latest.copy(), "the site's rules are being read");
        String problem = present.problem() != null ? present.problem() : unread;
        if (problem != null) {
            throw new InvalidInputException(
                    "no job is accepted or updated until an admin has mended the Cluster: " + problem);
        }
        var groups = new HashMap<Owner, Set<String>>();
        if (present.rules().stream().anyMatch(Rule::readsGroups)) {
            owners.get().forEach(owner -> groups.computeIfAbsent(owner, _ -> users.groupsOf(owner.name())));
        }
        return new Judge(present.rules(), groups, loop);
    }
}
