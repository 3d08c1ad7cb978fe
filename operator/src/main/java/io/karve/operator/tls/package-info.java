/**
 * The operator's own certificate authority, and the check that a caller is the API server.
 * Touches the Kubernetes API, BouncyCastle and the JDK's TLS.
 */
package io.karve.operator.tls;
