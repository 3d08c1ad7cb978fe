/**
 * Which replica leads, for how long it may believe so, and how the others pass connections on to it.
 * Touches the Lease, the clock and plain sockets; knows nothing of jobs.
 */
package io.karve.operator.election;
