/**
 * sinfo: which nodes it shows, and how they share lines.
 * Touches the caller and the gateway, and changes nothing.
 */
package io.karve.cli.cluster;
