/**
 * Drives the real cluster and node machines from a seed, through faults, and checks Karve's promises on the way.
 * Touches the rest of the core; its store, network, keepers and clock are make-believe.
 */
package io.karve.core.simulation;
