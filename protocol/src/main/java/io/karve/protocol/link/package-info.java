/**
 * The one framing, and the calls and notices that it carries over any pair of streams.
 * Touches Jackson and the streams it is given; opens no socket.
 */
package io.karve.protocol.link;
