/**
 * A TCP port with a thread for each connection.
 * Touches plain sockets.
 */
package io.karve.operator.ports;
