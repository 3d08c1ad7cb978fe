/**
 * scrontab, which keeps a user's table of scheduled jobs.
 * Touches the caller, its editor and the gateway.
 */
package io.karve.cli.scrontab;
