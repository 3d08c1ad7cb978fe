/**
 * Many simulated nodes and a long queue on a lab's real operator, and the benchmark of that.
 * It speaks the protocol, uses the core's node machine, and starts no process for a job.
 */
package io.karve.fleet;
