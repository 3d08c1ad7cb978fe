/**
 * The Partition resource: a queue over a set of nodes, with its limits.
 * Touches Fabric8's model and Jackson.
 */
package io.karve.crds.partition;
