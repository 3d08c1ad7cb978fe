package io.karve.operator;

import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * How the operator was started.
 *
 * @param namespace its own, with its CA, its counters and the agents' ServiceAccount
 */
record Options(
        String namespace, String jobsNamespace, Path dataDir, InetSocketAddress gateway, InetSocketAddress agents) {}
