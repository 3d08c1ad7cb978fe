/**
 * The CronJob resource.
 * Touches the Job's spec, which is its template.
 */
package io.karve.crds.cron;
