/**
 * Karve beside a tuned Slurm, in one run, through the same commands.
 * Touches the lab and the scripts in e2e/scripts.
 */
package io.karve.bench;
