/**
 * Each attempt's life on this node, from its hold to its end, and the reports of it.
 * Touches every other package beneath the keeper's, and knows nothing of the socket.
 */
package io.karve.node.keeper.jobs;
