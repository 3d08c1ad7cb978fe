/**
 * The program: picks a command by the name it was called by, and a way to the cluster.
 * Touches its own process, and every other package of the commands.
 */
package io.karve.cli.main;
