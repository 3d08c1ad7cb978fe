/**
 * sbatch: makes a submission of a script, options and an environment.
 * Touches only its caller and its gateway.
 */
package io.karve.cli.sbatch;
