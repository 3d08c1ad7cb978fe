/**
 * sacct: which records it asks for, and its own layout of the job columns.
 * Touches the caller and the gateway, and changes nothing.
 */
package io.karve.cli.accounting;
