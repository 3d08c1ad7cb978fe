/**
 * LSF's options for a job, and their translation into a request.
 * It uses only the rest of jobspec.
 */
package io.karve.jobspec.lsf;
