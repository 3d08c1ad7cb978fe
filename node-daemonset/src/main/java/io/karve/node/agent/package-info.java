/**
 * The agent's entry point: reads its settings and connects its parts.
 * Touches the packages beneath this one and the keeper's command line.
 */
package io.karve.node.agent;
