/**
 * Carries srun's calls to the node that they are for, and there to the keeper, for the job's owner alone.
 * Touches the held jobs, the keeper's link, and other agents over mutual TLS.
 */
package io.karve.node.agent.steps;
