/**
 * The records of ended attempts, which outlive their Jobs and which sacct reads.
 * Touches the database and the gateway's records; knows nothing of Kubernetes.
 */
package io.karve.operator.accounting;
