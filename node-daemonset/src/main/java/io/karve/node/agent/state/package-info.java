/**
 * The few things that an agent remembers across restarts.
 * Touches its own files in the state folder.
 */
package io.karve.node.agent.state;
