/**
 * The counters and histograms that the operator adds to as it works.
 * Touches the Prometheus client only.
 */
package io.karve.operator.meters;
