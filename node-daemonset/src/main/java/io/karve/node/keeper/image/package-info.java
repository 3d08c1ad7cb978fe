/**
 * Images from the node's containerd: pulling them, and keeping their layers while a job needs them.
 * Touches containerd's socket, and asks the agent for logins.
 */
package io.karve.node.keeper.image;
