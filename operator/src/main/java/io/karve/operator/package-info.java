/**
 * Puts the operator together, and starts it under Quarkus.
 * May touch every package below it; none of them touches this one.
 */
package io.karve.operator;
