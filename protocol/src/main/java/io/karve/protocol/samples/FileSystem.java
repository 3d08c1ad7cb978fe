package io.karve.protocol.samples;

/** A shared file system, with its sizes in bytes. The source is as in the mount table: {@code server:/home}. */
public record FileSystem(String source, String type, String mountPoint, long size, long used) {}
