/**
 * What an application's past jobs used, and the request that would suit it.
 * Pure rules over plain data.
 */
package io.karve.core.profiles;
