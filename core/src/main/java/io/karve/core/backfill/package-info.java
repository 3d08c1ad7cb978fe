/**
 * The queue, the plan over time, and which jobs start now.
 * Enters starts in the ledgers; touches priorities, preemption, and the site, job and plan types.
 */
package io.karve.core.backfill;
