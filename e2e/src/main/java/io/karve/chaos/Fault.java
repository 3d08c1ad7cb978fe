package io.karve.chaos;

import java.util.List;

/** What is done to the lab. Faults of one lane follow each other, and the lanes run side by side. */
enum Fault {
    KILL_OPERATOR(Harm.KILL, Lane.CONTROL, "operator"),
    PAUSE_OPERATOR(Harm.PAUSE, Lane.CONTROL, "operator"),
    KILL_API_SERVER(Harm.KILL, Lane.CONTROL, "apiserver"),
    PAUSE_API_SERVER(Harm.PAUSE, Lane.CONTROL, "apiserver"),
    KILL_ETCD(Harm.KILL, Lane.CONTROL, "etcd"),
    PAUSE_ETCD(Harm.PAUSE, Lane.CONTROL, "etcd"),
    KILL_POSTGRES(Harm.KILL, Lane.DATABASE, "postgres"),
    PAUSE_POSTGRES(Harm.PAUSE, Lane.DATABASE, "postgres"),
    FILL_DATABASE_DISK(Harm.FILL, Lane.DATABASE, "postgres"),
    KILL_AGENT(Harm.KILL, Lane.NODES, "agent-"),
    PAUSE_AGENT(Harm.PAUSE, Lane.NODES, "agent-"),
    KILL_KEEPER(Harm.KILL, Lane.NODES, "keeper-"),
    PAUSE_KEEPER(Harm.PAUSE, Lane.NODES, "keeper-"),
    CUT_OFF_NODE(Harm.CUT, Lane.SURROUNDINGS, ""),
    FILL_NODE_DISK(Harm.FILL, Lane.SURROUNDINGS, "");

    enum Harm {
        KILL,
        PAUSE,
        CUT,
        FILL
    }

    /** The calm between two faults, and the longest one, are in seconds. The longest outlast the timeouts that they bear on. */
    enum Lane {
        CONTROL(30, 16),
        DATABASE(20, 30),
        NODES(6, 30),
        SURROUNDINGS(8, 50);

        final int meanCalm;
        final int longest;

        Lane(int meanCalm, int longest) {
            this.meanCalm = meanCalm;
            this.longest = longest;
        }

        List<Fault> faults() {
            return List.of(Fault.values()).stream()
                    .filter(fault -> fault.lane == this)
                    .toList();
        }
    }

    final Harm harm;
    final Lane lane;
    private final String part;

    Fault(Harm harm, Lane lane, String part) {
        this.harm = harm;
        this.lane = lane;
        this.part = part;
    }

    /** A process by the lab's name for it, or a node. */
    String target(String operator, String node) {
        return switch (lane) {
            case CONTROL, DATABASE -> part.equals("operator") ? operator : part;
            case NODES, SURROUNDINGS -> part + node;
        };
    }
}
