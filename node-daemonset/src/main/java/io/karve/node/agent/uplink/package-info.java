/**
 * The node's one stream to the operator: registration, orders, health and relayed calls.
 * Touches TLS, the pod's token, the keeper's link and the node's loop.
 */
package io.karve.node.agent.uplink;
