/**
 * Command lines, read as getopt_long reads them, from a table that also gives the help.
 * Touches only jobspec's values.
 */
package io.karve.jobspec.flags;
