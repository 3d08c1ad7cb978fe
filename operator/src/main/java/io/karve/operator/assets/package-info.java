/**
 * The dashboard's files.
 * Reads only the operator's own jar.
 */
package io.karve.operator.assets;
