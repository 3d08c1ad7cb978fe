/**
 * Applies the core's rule of waste to samples and records, and tells the loop of jobs that are idle too long.
 * Stores nothing, and costs the loop nothing until someone asks.
 */
package io.karve.operator.waste;
