/**
 * What nodes sample of themselves and their jobs, and the series that the gateway makes of it.
 * Plain data, which uses only the core's.
 */
package io.karve.protocol.samples;
