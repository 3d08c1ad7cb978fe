/**
 * The two ways to the cluster, a node's socket and a kubeconfig, and how calls are repeated on them.
 * Touches sockets and the protocol; Fabric8 only to read a kubeconfig.
 */
package io.karve.cli.gateway;
