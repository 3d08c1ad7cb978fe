/**
 * Slurm's output formats and sort orders, for any table of columns.
 * Touches jobspec's values, and the stream that it is given.
 */
package io.karve.cli.table;
