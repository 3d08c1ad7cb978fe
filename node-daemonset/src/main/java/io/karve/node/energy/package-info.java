/**
 * The energy counters of processors and memory, which both agent and keeper read.
 * Touches only the kernel's powercap files.
 */
package io.karve.node.energy;
