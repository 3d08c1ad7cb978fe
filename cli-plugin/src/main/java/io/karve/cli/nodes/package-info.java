/**
 * The columns and states of a node, for sinfo and scontrol alike.
 * Touches the table package and the gateway's records; makes no call.
 */
package io.karve.cli.nodes;
