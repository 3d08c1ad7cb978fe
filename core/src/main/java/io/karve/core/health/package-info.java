/**
 * When a check that fails takes a node out of service, and when the node returns.
 * Pure rules over plain data.
 */
package io.karve.core.health;
