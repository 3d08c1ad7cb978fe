/**
 * Steps: what srun asks of its node's agent, and what that agent passes to the job's other nodes.
 * Plain data; touches the launch types and the core's data.
 */
package io.karve.protocol.step;
