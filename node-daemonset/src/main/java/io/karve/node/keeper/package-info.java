/**
 * The keeper: the parent of a node's jobs, which serves its agent on a Unix socket.
 * Touches the protocol, the core's data and the packages beneath this one; never the network or the agent's code.
 */
package io.karve.node.keeper;
