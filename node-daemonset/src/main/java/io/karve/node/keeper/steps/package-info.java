/**
 * A job's steps on this node: their tasks, the streams that srun carries, and their records.
 * Touches the launch, journal and linux packages and the step messages; it knows nothing of the job's life cycle.
 */
package io.karve.node.keeper.steps;
