/**
 * What the agent's connections share: addresses, listening, and waiting between tries.
 * Touches sockets and the clock.
 */
package io.karve.node.agent.network;
