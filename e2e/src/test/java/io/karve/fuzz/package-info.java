/**
 * Runs Jazzer over the modules' parsers, for ./dev accept fuzz.
 * Touches the modules' tests by reflection, and a folder of its own.
 */
package io.karve.fuzz;
