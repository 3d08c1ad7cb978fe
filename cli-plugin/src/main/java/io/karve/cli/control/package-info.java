/**
 * The commands that change jobs and nodes: scancel and scontrol.
 * Touches the caller and the gateway.
 */
package io.karve.cli.control;
