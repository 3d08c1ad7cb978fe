package io.karve.cli.table;

/**
 * How users ask for a column, and what stands above it.
 *
 * @param letters each that means the column after {@code -o %} or {@code -S}; empty if none does
 * @param names each that means it after {@code -O}, in any case, with spaces between; empty if none does
 */
public record Label(String letters, String names, String header) {}
