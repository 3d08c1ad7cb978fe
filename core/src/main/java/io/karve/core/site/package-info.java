/**
 * What an admin sets: partitions, nodes and timeouts.
 * Plain data; touches jobspec's values and the hardware types.
 */
package io.karve.core.site;
