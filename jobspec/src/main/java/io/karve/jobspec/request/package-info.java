/**
 * What a job or step asks for, and the one table of the options that say it.
 * Touches jobspec's values and flags.
 */
package io.karve.jobspec.request;
