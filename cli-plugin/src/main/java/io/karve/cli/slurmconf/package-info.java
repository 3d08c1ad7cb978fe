/**
 * Reads Slurm's configuration and turns it into resources, with a note on all that does not carry over.
 * Sees files only through {@link io.karve.cli.slurmconf.ConfFiles}, and no cluster.
 */
package io.karve.cli.slurmconf;
