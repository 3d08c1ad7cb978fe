/**
 * The commands that PBS and Grid Engine both have, and the choice between the two.
 * Touches the caller's script and the gateway.
 */
package io.karve.cli.qsub;
