package io.karve.node.keeper.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A device as the kernel knows it, whatever its file is called. */
public record Device(boolean block, int major, int minor) {
    private static final int TYPE = 0170000;
    private static final int CHARACTER = 0020000;
    private static final int BLOCK = 0060000;

    /** Empty if the path is missing or is no device node. */
    public static Optional<Device> at(Path path) throws IOException {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        int type = (Integer) Files.getAttribute(path, "unix:mode") & TYPE;
        if (type != CHARACTER && type != BLOCK) {
            return Optional.empty();
        }
        long number = (Long) Files.getAttribute(path, "unix:rdev");
        return Optional.of(new Device(
                type == BLOCK, (int) ((number >> 8) & 0xfff), (int) ((number & 0xff) | ((number >> 12) & 0xfff00))));
    }
}
