/**
 * How the commands that look at jobs and nodes read their options, and what those select.
 * Touches jobspec's flags, the caller's variables and the gateway.
 */
package io.karve.cli.selection;
