/**
 * The operator's writes to the API server: statuses, Events, and the counters of ids and terms.
 * Touches Fabric8's client; decides nothing about jobs.
 */
package io.karve.operator.store;
