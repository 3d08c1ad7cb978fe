/**
 * The logins that nodes pull a job's image with.
 * Reads a namespace's default ServiceAccount and the Secrets that it names.
 */
package io.karve.operator.images;
