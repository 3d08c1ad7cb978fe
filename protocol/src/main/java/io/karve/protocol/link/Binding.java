package io.karve.protocol.link;

/**
 * A message that is obeyed whole or not at all. A later release's field that asks for something makes it unreadable,
 * where any other message is read without that field.
 */
public interface Binding {}
