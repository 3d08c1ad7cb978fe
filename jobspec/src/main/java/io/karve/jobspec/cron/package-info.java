/**
 * Cron's schedules, and the file that scrontab keeps.
 * Touches requests, scripts and values.
 */
package io.karve.jobspec.cron;
