/**
 * The Operator SDK's reconcilers, and leaner watches of the numerous kinds, which only hand each change to the loop.
 * Touches the SDK, the client's informers and the feeds.
 */
package io.karve.operator.reconcilers;
