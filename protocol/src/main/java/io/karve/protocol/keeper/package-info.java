/**
 * What an agent and its node's keeper say over the keeper's socket.
 * Plain data; touches the launch and step types and the core's data.
 */
package io.karve.protocol.keeper;
