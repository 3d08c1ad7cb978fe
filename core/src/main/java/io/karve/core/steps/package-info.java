/**
 * Lays a step's tasks out on the nodes that its job holds.
 * Pure; touches jobspec and the hardware and allocation types.
 */
package io.karve.core.steps;
