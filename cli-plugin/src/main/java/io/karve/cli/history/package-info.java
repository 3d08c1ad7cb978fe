/**
 * Reads what Slurm's sacct -P prints into Karve's job records.
 * Touches only the stream that it is given.
 */
package io.karve.cli.history;
