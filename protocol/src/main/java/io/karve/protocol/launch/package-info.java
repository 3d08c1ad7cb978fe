/**
 * What a node needs to start a job, beyond its share.
 * Plain data; touches jobspec's values and the core's data.
 */
package io.karve.protocol.launch;
