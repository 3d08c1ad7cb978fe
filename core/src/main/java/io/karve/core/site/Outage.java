package io.karve.core.site;

import java.time.Instant;

/** Why a node takes no jobs. A drained node finishes those that it has; one that is down has lost them. */
public record Outage(boolean down, String reason, String by, Instant since) {}
