/**
 * smap: the nodes and the queue, live on a whole screen.
 * Touches the caller's terminal, and the gateway's summaries.
 */
package io.karve.cli.smap;
