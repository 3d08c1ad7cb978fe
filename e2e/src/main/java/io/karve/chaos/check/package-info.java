/**
 * Judges a fault campaign by the files that it left: what was submitted, the jobs' own marks, and sacct's rows.
 * It uses nothing but the JDK, so that it shares no mistake with Karve.
 */
package io.karve.chaos.check;
