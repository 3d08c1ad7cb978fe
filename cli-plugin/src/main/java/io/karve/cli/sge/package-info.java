/**
 * Grid Engine's qsub, qstat, qdel, qhold, qrls and qalter.
 * Touches only their caller and gateway.
 */
package io.karve.cli.sge;
