/**
 * Delivers what the operator owes to a server outside the cluster, however often either of them stops.
 * It touches one table of posts beside the records, and a courier that knows the server.
 */
package io.karve.operator.outbox;
