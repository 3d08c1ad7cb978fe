/**
 * Who holds what on each node, and which nodes, cores and GPUs a job would get. It knows nothing of the queue.
 * Touches the site, job and hardware types.
 */
package io.karve.core.allocation;
