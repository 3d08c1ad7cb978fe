/**
 * Replays a log of jobs through the scheduler, and measures the schedule.
 * It may use the site, its charges and the scheduler.
 */
package io.karve.core.replay;
