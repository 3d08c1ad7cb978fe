/**
 * Runs the cases of e2e/cases on a real Slurm and on Karve, and compares what they print.
 * It sees both only through their commands.
 */
package io.karve.differential;
