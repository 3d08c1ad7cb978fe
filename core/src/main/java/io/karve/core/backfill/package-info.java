/**
 * The queue, the plan over time, and which jobs start now.
 * Touches the allocation, site and job types.
 */
package io.karve.core.backfill;
