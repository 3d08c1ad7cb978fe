package io.karve.core.simulation;

/** What the simulator does to the cluster. Each is counted when it takes effect. */
enum Fault {
    CRASH_BEFORE_A_WRITE(0.005),
    CRASH_DURING_A_WRITE(0.005),
    CRASH_AFTER_A_WRITE(0.005),
    CRASH_AFTER_A_CONFIRMATION(0.005),
    CRASH_AT_A_NODES_WRITE(0.01),
    OPERATOR_CRASH,
    AGENT_CRASH,
    KEEPER_CRASH,
    LOST_MESSAGE(0.01),
    LATE_MESSAGE(0.005),
    REPEATED_MESSAGE(0.05),
    REPEATED_COMMAND(0.4),
    CUT_OFF_NODE,
    FAILED_WRITE(0.1),
    WRITE_THAT_TIMES_OUT_YET_SUCCEEDS(0.1),
    WRITE_THAT_LANDS_AFTER_A_TAKEOVER,
    STALE_WATCH(0.2),
    TWO_LEADERS,
    ORDER_OF_A_DEPOSED_LEADER,
    ORDER_OF_AN_OLD_TERM,
    REBOOT,
    OPERATOR_CLOCK_STEP,
    NODE_CLOCK_STEP,
    FAILED_LAUNCH(0.03),
    FAILED_EPILOG(0.02),
    FAILED_CHECKPOINT(0.3),
    FAILED_POWER_SWITCH(0.2);

    /** The chance at each occasion, in the histories that have this fault; 0 for one that comes at times of its own. */
    final double rate;

    Fault() {
        this(0);
    }

    Fault(double rate) {
        this.rate = rate;
    }
}
