/**
 * Why a job waits, how it is doing, or how it ended, in plain sentences.
 * Reads the scheduler and the ledgers, and changes nothing.
 */
package io.karve.core.explain;
