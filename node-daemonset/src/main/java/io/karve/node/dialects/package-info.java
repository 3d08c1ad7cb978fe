/**
 * The variables and files by which PBS, LSF and Grid Engine describe a job, for the agent and the keeper alike.
 * Touches nothing but a job's launch.
 */
package io.karve.node.dialects;
