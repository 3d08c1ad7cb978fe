/**
 * What the dashboard's two servers, the operator's and the command's, say to a browser.
 * Uses the gateway's calls, and no HTTP library.
 */
package io.karve.protocol.web;
