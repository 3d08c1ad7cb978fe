package io.karve.protocol.gateway;

import java.util.List;

/** Who has used most, in amounts times seconds. Each list is cut short, and the total is of all. */
public record UseSummary(Amounts total, List<Consumer> accounts, List<Consumer> users) {
    public record Consumer(String name, Amounts used) {}
}
