/**
 * What a command is, and the one interface through which it reaches whoever called it.
 * Touches jobspec and protocol; no file, stream or variable of its own process.
 */
package io.karve.cli.command;
