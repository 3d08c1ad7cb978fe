/**
 * What sbatch, qsub and bsub share: a job's script, its submission, and the wait for its end.
 * Touches the caller's files and the gateway.
 */
package io.karve.cli.submit;
