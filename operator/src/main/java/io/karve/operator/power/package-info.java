/**
 * Switches the nodes that the core has decided to power down or up, once that is stored.
 * It touches one Secret, the nodes' BMCs, and the keeper that runs the admin's commands.
 */
package io.karve.operator.power;
