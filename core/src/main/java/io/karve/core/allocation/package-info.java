/**
 * Who holds what on each node, and which nodes, cores and GPUs a job would get. It knows nothing of the queue.
 * Touches the site, job and hardware types, and holds the site's accounts and charges.
 */
package io.karve.core.allocation;
