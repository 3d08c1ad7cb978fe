/**
 * The commands of PBS and Torque.
 * Touches the caller and the gateway.
 */
package io.karve.cli.pbs;
