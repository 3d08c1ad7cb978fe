/**
 * Puts the commands' names and their shell completion in a folder.
 * The only package that touches files itself and not through its caller; it makes no call to the cluster.
 */
package io.karve.cli.install;
