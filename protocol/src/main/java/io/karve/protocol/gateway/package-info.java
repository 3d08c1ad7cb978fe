/**
 * What the commands ask of the operator, and its replies: the same by a node's socket and by HTTP.
 * Plain data; touches jobspec's values and the core's data.
 */
package io.karve.protocol.gateway;
