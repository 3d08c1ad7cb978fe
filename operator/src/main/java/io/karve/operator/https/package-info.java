/**
 * The gateway as an aggregated API: HTTPS for the Kubernetes API server.
 * Touches Vert.x, the front proxy's settings and the gateway.
 */
package io.karve.operator.https;
