/**
 * The clusters that -M names: finding them among a kubeconfig's contexts, and working on each.
 * Touches the caller's streams and the gateways of those clusters.
 */
package io.karve.cli.multicluster;
