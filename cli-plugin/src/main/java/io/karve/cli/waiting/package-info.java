/**
 * What a command shows on a terminal while it waits for a job.
 * Touches the caller's standard error and the gateway, and neither where nobody is watching.
 */
package io.karve.cli.waiting;
