/**
 * The Operator SDK's reconcilers, which only hand each change to the loop.
 * Touches the SDK and the feeds.
 */
package io.karve.operator.reconcilers;
