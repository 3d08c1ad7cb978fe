/**
 * A partition's plan as plain data, for those who want to see it.
 * It is made by the scheduler, and touches nothing.
 */
package io.karve.core.plan;
