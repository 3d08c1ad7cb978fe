/**
 * karve dashboard: lends the caller's way to the gateway to the caller's browser.
 * Listens on loopback and starts a browser, so it runs in a process of its own.
 */
package io.karve.cli.dashboard;
