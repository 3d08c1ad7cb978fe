package io.karve.core.hardware;

import java.util.List;
import java.util.Optional;

/** A gang: all shares of one attempt, in host list order within each part of the job. The script runs on the first. */
public record Allocation(List<Share> shares) {
    public Share first() {
        return shares.getFirst();
    }

    public List<String> nodes() {
        return shares.stream().map(Share::node).toList();
    }

    public Optional<Share> on(String node) {
        return shares.stream().filter(share -> share.node().equals(node)).findFirst();
    }

    public int cpus() {
        return shares.stream().mapToInt(Share::cpus).sum();
    }

    public int tasks() {
        return shares.stream().mapToInt(Share::tasks).sum();
    }
}
