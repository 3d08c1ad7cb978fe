/**
 * Job scripts as people write them, and the directives in them.
 * Touches jobspec's values, flags and requests.
 */
package io.karve.jobspec.script;
