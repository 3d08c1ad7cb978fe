/**
 * The columns of a job, with their text and order, for squeue, sacct and scontrol alike.
 * Touches the table package and the gateway's records; makes no call.
 */
package io.karve.cli.jobs;
