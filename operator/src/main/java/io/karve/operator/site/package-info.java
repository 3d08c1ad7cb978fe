/**
 * The Cluster, Partitions, Nodes and their hosts as the loop holds them, and their statuses.
 * Touches the loop, the status writer and the agents' links.
 */
package io.karve.operator.site;
