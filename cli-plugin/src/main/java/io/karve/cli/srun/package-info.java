/**
 * srun: starts a step's tasks on their nodes, and carries their streams, signals and exit codes.
 * Touches only its caller and its gateway.
 */
package io.karve.cli.srun;
