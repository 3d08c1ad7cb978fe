/**
 * What a node has, and the parts of it that jobs hold.
 * Plain data; touches only jobspec's values.
 */
package io.karve.core.hardware;
