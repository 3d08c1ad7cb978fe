package io.karve.cli.kubeconfig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * Starts TLS on a connected socket, asking for and checking one name whichever address was dialled. It makes no socket
 * of its own, which tells the JDK's HTTP client to connect first and then come here.
 */
final class NamedServer extends SSLSocketFactory {
    private final SSLSocketFactory factory;
    private final String name;

    NamedServer(SSLSocketFactory factory, String name) {
        this.factory = factory;
        this.name = name;
    }

    @Override
    public SSLSocket createSocket(Socket connected, String host, int port, boolean autoClose) throws IOException {
        var socket = (SSLSocket) factory.createSocket(connected, name, port, autoClose);
        var parameters = socket.getSSLParameters();
        // The JDK leaves out a name without a dot, such as kubernetes.
        if (name.matches("[A-Za-z][A-Za-z0-9-]*")) {
            parameters.setServerNames(List.of(new SNIHostName(name)));
        }
        socket.setSSLParameters(parameters);
        return socket;
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return factory.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return factory.getSupportedCipherSuites();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        throw unconnected();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        throw unconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        throw unconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        throw unconnected();
    }

    private IOException unconnected() {
        return new IOException("cannot start TLS with " + name);
    }
}
