/**
 * Runs the cases of e2e/cases on a real Slurm and on Karve, and compares what they print.
 * It sees both through their commands, and Karve's table of options.
 */
package io.karve.differential;
