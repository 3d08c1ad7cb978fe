/**
 * The variables that a job's script and tasks get on this node: Slurm's, the GPUs' and the site's.
 * Touches the site's file of variables, once.
 */
package io.karve.node.agent.environment;
