/**
 * The agent's side of the keeper: starts one when none answers, and holds the link to it.
 * Touches the keeper's socket, and starts its process.
 */
package io.karve.node.agent.keeping;
