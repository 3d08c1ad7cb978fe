package io.karve.core.site;

import io.karve.core.cluster.Event;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds accounts, QOS and limits for tests. */
public final class Policies {
    private Policies() {}

    /** From "total.CORES=4 perUser.RUNNING_JOBS=1". */
    public static Limits limits(String given) {
        Function<String, Map<Measure, Long>> part = scope -> Stream.of(given.split(" ", -1))
                .filter(word -> word.startsWith(scope + "."))
                .map(word -> word.split("[.=]", -1))
                .collect(Collectors.toMap(words -> Measure.valueOf(words[1]), words -> Long.valueOf(words[2])));
        return new Limits(part.apply("total"), part.apply("perAccount"), part.apply("perUser"), part.apply("perJob"));
    }

    public static AccountBuilder account(String name) {
        return new AccountBuilder(name);
    }

    /** By default under the root, with ada as its member. */
    public static final class AccountBuilder {
        private final String name;
        private String parent;
        private Map<String, AccountConfig.Member> users = Map.of("ada", AccountConfig.Member.PLAIN);
        private Set<String> groups = Set.of();

        private Limits limits = Limits.NONE;
        private Budget budget;

        private AccountBuilder(String name) {
            this.name = name;
            parent = name.equals(AccountConfig.ROOT) ? "" : AccountConfig.ROOT;
        }

        public AccountBuilder under(String account) {
            parent = account;
            return this;
        }

        public AccountBuilder of(String... names) {
            users = Stream.of(names).collect(Collectors.toMap(user -> user, _ -> AccountConfig.Member.PLAIN));
            return this;
        }

        public AccountBuilder ofGroup(String group) {
            groups = Set.of(group);
            return of();
        }

        public AccountBuilder limits(String given) {
            limits = Policies.limits(given);
            return this;
        }

        public AccountBuilder budget(Long coreHours, Long gpuHours, Instant since) {
            budget = new Budget(coreHours, gpuHours, since);
            return this;
        }

        public Event.AccountPut put() {
            return new Event.AccountPut(
                    new AccountConfig(name, parent, 1, users, groups, Set.of(), false, null, null, limits, budget));
        }
    }
}
