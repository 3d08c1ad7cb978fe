/**
 * Has the caller edit a text in their own editor.
 * Touches files and starts a program, so it asks for a process of its own.
 */
package io.karve.cli.editor;
