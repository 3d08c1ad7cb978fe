/**
 * karve simulate: reads a log or the site's history, has the core replay it, and shows the result.
 * It runs in a process of its own, and may use the core's replay.
 */
package io.karve.cli.simulate;
