/**
 * Makes the Jobs of CronJobs, and keeps users' scrontabs as CronJobs.
 * Touches the loop, the site, the Jobs and the store.
 */
package io.karve.operator.cron;
