/**
 * What each tick of a schedule leads to.
 * Touches jobspec's schedules.
 */
package io.karve.core.cron;
