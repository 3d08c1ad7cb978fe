/**
 * Who may use which account, QOS and partition, and how much: limits and budgets, and what jobs hold against them.
 * It may use the accounts, the charges, the site, the nodes' stakes and the scheduler's hook.
 */
package io.karve.core.limits;
