/**
 * How the keeper's threads wait, and how work that may hang is kept from holding the rest up.
 * Touches threads and the clock.
 */
package io.karve.node.keeper.waiting;
