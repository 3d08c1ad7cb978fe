/**
 * Samples the node and its jobs for the operator.
 * Reads the host's kernel files and file systems, and asks the keeper about jobs.
 */
package io.karve.node.agent.sampling;
