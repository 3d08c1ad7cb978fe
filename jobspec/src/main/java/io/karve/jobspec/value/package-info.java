/**
 * The quantities that users type and Karve passes around, each parsed once.
 * Touches only the JDK.
 */
package io.karve.jobspec.value;
