/**
 * The TLS port that agents dial: who they are, and where what they say goes.
 * Touches sockets, TokenReviews, the CA, the site's nodes, pull secrets and the gateway.
 */
package io.karve.operator.streams;
