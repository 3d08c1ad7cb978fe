/**
 * The Job resource: what a user asks for, and the durable record of what became of it.
 * Touches Fabric8's model and Jackson.
 */
package io.karve.crds.job;
