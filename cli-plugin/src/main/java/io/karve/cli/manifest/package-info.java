/**
 * Resources as YAML that people read and keep in Git.
 * Touches only SnakeYAML.
 */
package io.karve.cli.manifest;
