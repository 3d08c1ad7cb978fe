/**
 * The Node resource: an admin's settings for a host, and the hardware found on it.
 * Touches Fabric8's model and Jackson.
 */
package io.karve.crds.node;
