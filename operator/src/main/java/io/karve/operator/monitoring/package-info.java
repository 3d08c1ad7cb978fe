/**
 * What Prometheus and the kubelet ask of the operator: its metrics, and whether its loop still turns.
 * Reads the site and the jobs on the loop; changes nothing.
 */
package io.karve.operator.monitoring;
