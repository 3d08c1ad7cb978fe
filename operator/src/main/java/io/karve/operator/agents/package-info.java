/**
 * The agents that are connected, and the questions that only their hosts can answer.
 * Touches links that are already open.
 */
package io.karve.operator.agents;
