/**
 * The two ways to the cluster, a node's socket and a kubeconfig, and how calls are repeated on them.
 * Touches sockets, the protocol and the kubeconfig.
 */
package io.karve.cli.gateway;
