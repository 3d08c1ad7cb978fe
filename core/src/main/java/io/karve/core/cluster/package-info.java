/**
 * The cluster's state machine: events in, effects out, and answers to questions.
 * Touches most of the core; only the simulation touches it.
 */
package io.karve.core.cluster;
