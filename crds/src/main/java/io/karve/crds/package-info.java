/**
 * What the custom resources share: their API group, conditions and the forms of common values.
 * Touches Fabric8's model and Jackson.
 */
package io.karve.crds;
