/**
 * The options that sbatch, srun and salloc have in common and carry out themselves.
 * Touches the caller's files and streams, and asks the gateway.
 */
package io.karve.cli.joboptions;
