package io.karve.protocol.link;

/** A message with no reply. A link delivers its notices in the order they were sent. */
public interface Notice extends Message {}
