/**
 * Which jobs hold what they do not use, and in what words they are told.
 * Pure rules over plain data.
 */
package io.karve.core.waste;
