/**
 * Who a caller is, and what that lets them do.
 * Pure rules; touches the core's and the protocol's data.
 */
package io.karve.operator.identity;
