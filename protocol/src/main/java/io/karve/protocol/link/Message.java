package io.karve.protocol.link;

/** Anything that is sent. It is a record whose simple name, its name on the wire, is unique among those of one link. */
public interface Message {}
