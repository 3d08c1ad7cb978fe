/**
 * The commands that read live jobs: squeue, karve logs and karve explain.
 * Touches the caller and the gateway, and changes nothing.
 */
package io.karve.cli.queue;
