/**
 * A job as plain data: what it is, how it stands, and what it was given. Its life cycle is the cluster's.
 * Touches jobspec and the hardware types.
 */
package io.karve.core.job;
