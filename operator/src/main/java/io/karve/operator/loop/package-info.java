/**
 * The one thread that owns the cluster's state machine, and the way that resources reach it.
 * Touches the core, the clock, resources' metadata and their status slots.
 */
package io.karve.operator.loop;
