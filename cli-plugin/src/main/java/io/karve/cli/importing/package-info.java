/**
 * karve import, which brings a Slurm site's configuration and history.
 * Runs in a process of its own, since it lists folders.
 */
package io.karve.cli.importing;
