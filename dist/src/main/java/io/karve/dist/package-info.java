/**
 * What the chart's hooks run from the operator's image.
 * It may use only the JDK.
 */
package io.karve.dist;
