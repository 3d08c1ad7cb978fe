/**
 * Sums up and pages the cluster's nodes, queue, plan and use for the dashboard.
 * It works on copies, and may touch the loop only to make them.
 */
package io.karve.operator.overview;
