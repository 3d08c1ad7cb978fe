/**
 * What an admin sets: partitions, nodes, accounts, QOS, limits, reservations, power saving and timeouts.
 * Plain data; touches jobspec's values and the job and hardware types.
 */
package io.karve.core.site;
