package io.karve.core.site;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds accounts and QOS that have only what priority needs. */
public final class Shareholders {
    private Shareholders() {}

    public static QosConfig qos(String name, int priority) {
        return new QosConfig(name, priority, List.of(), Limits.NONE, null);
    }

    public static AccountConfig account(String name, String parent, int shares, String... users) {
        return AccountConfig.plain(
                name,
                parent,
                shares,
                Stream.of(users).collect(Collectors.toMap(user -> user, _ -> AccountConfig.Member.PLAIN)));
    }
}
