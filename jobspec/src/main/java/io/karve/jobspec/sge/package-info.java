/**
 * Grid Engine's options and values, translated onto a job's fields.
 * Touches jobspec's values, flags and requests.
 */
package io.karve.jobspec.sge;
