/**
 * What PBS and Torque let a user ask for, translated onto a job's fields.
 * Touches jobspec's values, flags and requests.
 */
package io.karve.jobspec.pbs;
