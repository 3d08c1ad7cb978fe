/**
 * A node's state machine, and what it and the cluster's say to each other.
 * Touches jobspec and the job and hardware types.
 */
package io.karve.core.node;
