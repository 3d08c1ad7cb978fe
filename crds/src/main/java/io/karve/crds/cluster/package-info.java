/**
 * The Cluster resource: who is who, and the site's settings.
 * Touches Fabric8's model and Jackson.
 */
package io.karve.crds.cluster;
