/**
 * The form of the agent's and the keeper's log lines.
 * Touches only the JDK's logging.
 */
package io.karve.node.log;
