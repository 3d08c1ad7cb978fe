/**
 * The jobs that this node has a share of, for any thread to read.
 * Plain data in memory; touches the launch types.
 */
package io.karve.node.agent.held;
