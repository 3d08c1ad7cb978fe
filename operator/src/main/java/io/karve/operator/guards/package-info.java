/**
 * Keeps ordinary pods off compute nodes with a taint, and drains off their jobs with a guard pod and its budget.
 * Touches the loop, the site, the table of jobs and Fabric8's client.
 */
package io.karve.operator.guards;
