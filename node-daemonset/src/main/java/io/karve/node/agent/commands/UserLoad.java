package io.karve.node.agent.commands;

import io.karve.protocol.link.Allowance;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** What one user's commands hold of the agent at the moment. */
record UserLoad(AtomicInteger connections, Allowance calls, Allowance memory, Semaphore listings) {
    /** Calls that wait take room on the links to keeper and operator, which everyone shares. */
    private static final int CALLS = 8192;

    private static final long MEGABYTES = 128;
    /** A listing's size is not known until it has arrived, so a user's take turns. */
    private static final int LISTINGS = 4;

    static UserLoad within(Allowance everyones) {
        return new UserLoad(
                new AtomicInteger(),
                new Allowance(
                        CALLS, null, "your commands on this node await " + CALLS + " answers, which is the limit"),
                new Allowance(
                        MEGABYTES << 20,
                        everyones,
                        "your commands would hold more than " + MEGABYTES
                                + " MB of this node's agent, which is the limit"),
                new Semaphore(LISTINGS, true));
    }
}
