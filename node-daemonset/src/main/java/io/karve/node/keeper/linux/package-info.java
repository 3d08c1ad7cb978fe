/**
 * What the keeper needs of Linux and the JDK does not offer: descriptors, children, mount namespaces.
 * The only package that calls native code; it knows nothing of jobs.
 */
package io.karve.node.keeper.linux;
