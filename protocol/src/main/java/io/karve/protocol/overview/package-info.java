/**
 * The whole cluster in summaries and pages, whose size hardly grows with its jobs.
 * Plain data, for the dashboard.
 */
package io.karve.protocol.overview;
