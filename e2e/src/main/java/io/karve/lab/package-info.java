/**
 * A whole cluster on one machine, on loopback: etcd, the API server, the operator and the agents.
 * Touches the built programs, as processes, and the lab's own folder.
 */
package io.karve.lab;
