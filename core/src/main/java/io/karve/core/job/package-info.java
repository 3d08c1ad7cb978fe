/**
 * A job's identity, states and life cycle.
 * Touches jobspec and the hardware types.
 */
package io.karve.core.job;
