/**
 * Drives the node's state machine from one thread, and carries out what it decides.
 * Touches the links that it is handed, and the term's file.
 */
package io.karve.node.agent.jobs;
