/**
 * The Job resources as the loop holds them: admission, status, launch, records and expiry.
 * Touches the loop, the site, the store, accounting and the agents' links.
 */
package io.karve.operator.jobs;
