/**
 * The passwords and tokens that an admin gives the operator, each in a Secret of its namespace.
 * It only reads those Secrets.
 */
package io.karve.operator.secrets;
