/**
 * Answers the commands' calls, whichever way they came in.
 * Touches the loop, the jobs, the site, accounting and the agents; opens no socket.
 */
package io.karve.operator.gateway;
