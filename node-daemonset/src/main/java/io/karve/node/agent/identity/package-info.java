/**
 * The node's key and certificate, and the TLS connections that rest on them and on the operator's CA.
 * Touches the CA's file, the state folder and sockets.
 */
package io.karve.node.agent.identity;
