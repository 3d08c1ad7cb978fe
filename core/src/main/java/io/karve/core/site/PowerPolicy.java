package io.karve.core.site;

import java.time.Duration;
import java.util.Set;

/**
 * When nodes are powered down and up.
 *
 * @param idle how long a node must have had no job; zero if only an admin powers one down
 * @param boot how long plans allow for a wake
 * @param wakeTimeout when a wake has failed
 * @param shutdown how long a node may take to go off
 */
public record PowerPolicy(
        Duration idle,
        Duration boot,
        Duration wakeTimeout,
        Duration shutdown,
        int downPerMinute,
        int upPerMinute,
        Set<String> keptNodes,
        Set<String> keptPartitions) {}
