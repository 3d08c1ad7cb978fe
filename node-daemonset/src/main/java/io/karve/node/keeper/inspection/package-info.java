/**
 * What an admin should know of the host: its settings, its names and an installed Slurm.
 * It reads the system's files and runs its tools, and changes nothing.
 */
package io.karve.node.keeper.inspection;
