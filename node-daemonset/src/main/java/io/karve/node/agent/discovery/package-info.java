/**
 * Finds a node's cores, memory and GPUs, and says which of them a share may use.
 * Reads sys/ and proc/ under one root, and writes nothing.
 */
package io.karve.node.agent.discovery;
