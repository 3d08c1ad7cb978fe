/**
 * The form of every message as text, which a release keeps so that the next can be held to it.
 * Touches the protocol's classes, by reflection.
 */
package io.karve.outline;
