/**
 * The nodes' samples: the latest, the series that are thinned from them, and the calls that read both.
 * Asks the loop, and writes through the ledger. Nothing here touches the API server.
 */
package io.karve.operator.samples;
