package io.karve.node.keeper.linux;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Ways to keep a file that need no new block, so that a node with a full disk still sees its jobs to their ends. */
public final class FullDisk {
    private static final int O_WRONLY = 1;
    private static final int FALLOC_FL_KEEP_SIZE = 1;
    private static final int ENOSPC = 28;
    private static final int EDQUOT = 122;

    private FullDisk() {}

    /** If so, it need not be written again. */
    public static boolean holds(Path file, byte[] content) throws IOException {
        return Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), content);
    }

    /** In the block that the file has. A crash leaves content that fits a sector old or new, if it is not shorter. */
    public static void overwrite(Path file, byte[] content) throws IOException {
        try (var channel = FileChannel.open(file, CREATE, WRITE)) {
            channel.write(ByteBuffer.wrap(content));
            channel.truncate(content.length).force(false);
        }
    }

    /** Sets room aside for what will be appended. A file system that cannot do so is no failure. */
    public static void reserve(Path file, int bytes) throws IOException {
        try (var open = Descriptor.open(file.toString(), O_WRONLY)) {
            int result = Libc.FALLOCATE.attempt(open.number(), FALLOC_FL_KEEP_SIZE, Files.size(file), bytes);
            if (result == -ENOSPC || result == -EDQUOT) {
                throw Libc.failure(file.toString(), -result);
            }
        }
    }
}
