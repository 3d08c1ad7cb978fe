/**
 * What each of a node's programs does to stay small.
 * It touches only its own JVM.
 */
package io.karve.protocol.heap;
