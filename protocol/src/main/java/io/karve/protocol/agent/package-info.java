/**
 * What an agent and the operator say on their one stream.
 * Plain data; touches the gateway's calls and the core's data.
 */
package io.karve.protocol.agent;
