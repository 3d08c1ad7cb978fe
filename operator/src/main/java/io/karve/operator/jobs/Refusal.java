package io.karve.operator.jobs;

/** Why a Job is given no id. All but an invalid spec, which cannot be edited, are looked at again. */
record Refusal(String reason, String message) {
    static final String INVALID_SPEC = "InvalidSpec";
    static final String NO_TENANT = "NoTenant";
    static final String USER_REFUSED = "UserRefused";
    static final String RULE_REFUSED = "RefusedByRule";
    static final String QUEUE_FULL = "QueueFull";
    static final String NO_AGENT = "NoAgent";

    boolean isFinal() {
        return reason.equals(INVALID_SPEC);
    }
}
