/**
 * Reads a kubeconfig as kubectl does, and connects to the API server that it names.
 * Touches this process's files, variables and sockets; SnakeYAML, and Fabric8 only for its forms of keys.
 */
package io.karve.cli.kubeconfig;
