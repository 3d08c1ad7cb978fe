/**
 * The cluster's state machine: events in, effects out, and answers to questions.
 * Touches every other part of the core but the simulation.
 */
package io.karve.core.cluster;
