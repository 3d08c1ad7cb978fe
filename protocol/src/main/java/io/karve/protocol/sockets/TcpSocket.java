package io.karve.protocol.sockets;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A TCP socket of this network namespace, as Linux lists it.
 *
 * @param inode 0 for one that no process holds: not yet accepted, or closed. Its uid may then read as root's.
 */
public record TcpSocket(InetSocketAddress local, InetSocketAddress remote, boolean listens, long uid, long inode) {
    private static final String LISTEN = "0A";
    private static final int OWN_END = 1;
    private static final int OTHER_END = 2;

    /** The kernel may skip a line when sockets come and go while its table is read. */
    private static final int READINGS = 3;

    /** Those whose own end has this port. */
    public static List<TcpSocket> onPort(int port) throws IOException {
        return withPort(port, OWN_END);
    }

    /** Whether a process of that user has a connection to this port. */
    public static boolean isCalledBy(long uid, int port) throws IOException {
        for (int reading = 0; reading < READINGS; reading++) {
            if (withPort(port, OTHER_END).stream().anyMatch(socket -> socket.uid == uid && socket.inode != 0)) {
                return true;
            }
        }
        return false;
    }

    private static List<TcpSocket> withPort(int port, int end) throws IOException {
        String ending = ":" + HexFormat.of().withUpperCase().toHexDigits((short) port);
        var found = new ArrayList<TcpSocket>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            // A kernel without IPv6 has no second table.
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = line.contains(ending) ? line.strip().split(" +", -1) : null;
                if (fields != null && fields[end].endsWith(ending)) {
                    found.add(new TcpSocket(
                            address(fields[OWN_END]),
                            address(fields[OTHER_END]),
                            fields[3].equals(LISTEN),
                            Long.parseLong(fields[7]),
                            Long.parseLong(fields[9])));
                }
            }
        }
        return found;
    }

    /** Empty if the connection's other end is on another machine, or has been reset. */
    public static Optional<TcpSocket> otherEndOf(Socket connection) throws IOException {
        return between((InetSocketAddress) connection.getRemoteSocketAddress(), (InetSocketAddress)
                connection.getLocalSocketAddress());
    }

    public static Optional<TcpSocket> between(InetSocketAddress local, InetSocketAddress remote) throws IOException {
        for (int reading = 0; reading < READINGS; reading++) {
            for (TcpSocket socket : onPort(local.getPort())) {
                if (socket.local.equals(local) && socket.remote.equals(remote)) {
                    return Optional.of(socket);
                }
            }
        }
        return Optional.empty();
    }

    /** The kernel prints each 32 bits of an address as a number in its own byte order. */
    private static InetSocketAddress address(String text) throws UnknownHostException {
        int colon = text.indexOf(':');
        var bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < colon; at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(text, at, at + 8));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(bytes.array()), HexFormat.fromHexDigits(text, colon + 1, text.length()));
    }
}
