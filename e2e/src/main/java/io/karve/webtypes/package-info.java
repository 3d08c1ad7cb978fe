/**
 * Writes the gateway's calls as TypeScript, against which the dashboard is checked.
 * Reads the protocol's classes.
 */
package io.karve.webtypes;
