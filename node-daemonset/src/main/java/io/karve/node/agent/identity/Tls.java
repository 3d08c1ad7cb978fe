package io.karve.node.agent.identity;

import io.karve.jobspec.value.Bytes;
import io.karve.node.agent.network.Endpoint;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Connections whose other end has a certificate from the operator's CA, as its file is at that moment. */
public final class Tls {
    private static final int CONNECT_MILLIS = 3000;
    private static final int HANDSHAKE_MILLIS = 10_000;
    private static final int DNS_NAME = 2;

    private record Context(Bytes authorities, Credentials.Stored identity, SSLSocketFactory sockets) {}

    private interface Check {
        void verify(SSLSocket socket) throws IOException;
    }

    private final Path caFile;
    private final Credentials credentials;
    private volatile @Nullable Context context;

    public Tls(Path caFile, Credentials credentials) {
        this.caFile = caFile;
        this.credentials = credentials;
    }

    /** Only an alternative name counts. The JDK's own check would also take a common name, which a node's has. */
    public Socket dialOperator(Endpoint address, String name) throws IOException {
        return dial(address, socket -> {
            if (!dnsNames(socket).contains(name)) {
                throw new SSLPeerUnverifiedException("the certificate at " + address + " is for " + dnsNames(socket)
                        + ", not " + name + " (KARVE_OPERATOR_NAME)");
            }
        });
    }

    public Socket dialNode(Endpoint address, String node) throws IOException {
        return dial(address, socket -> {
            if (!nodeOf(socket).equals(node)) {
                throw new SSLPeerUnverifiedException(
                        "the agent at " + address + " is " + nodeOf(socket) + ", not " + node);
            }
        });
    }

    /** Shakes hands with a caller, which must show a certificate too. */
    public SSLSocket accept(Socket plain) throws IOException {
        var socket = (SSLSocket) sockets().createSocket(plain, null, true);
        socket.setNeedClientAuth(true);
        return shakeHands(socket);
    }

    /** The node that the other end's certificate names. */
    public static String nodeOf(SSLSocket socket) throws SSLPeerUnverifiedException {
        String subject = certificateOf(socket).getSubjectX500Principal().getName();
        try {
            return new LdapName(subject)
                    .getRdns().stream()
                            .filter(part -> part.getType().equals("CN"))
                            .map(part -> part.getValue().toString())
                            .findFirst()
                            .orElseThrow(InvalidNameException::new);
        } catch (InvalidNameException e) {
            throw new SSLPeerUnverifiedException("the certificate of " + subject + " names no node");
        }
    }

    private Socket dial(Endpoint address, Check check) throws IOException {
        SSLSocketFactory sockets = sockets();
        var plain = new Socket(Proxy.NO_PROXY);
        try {
            plain.connect(address.resolve(), CONNECT_MILLIS);
            SSLSocket socket =
                    shakeHands((SSLSocket) sockets.createSocket(plain, address.host(), address.port(), true));
            check.verify(socket);
            return socket;
        } catch (IOException e) {
            plain.close();
            throw e;
        }
    }

    private static SSLSocket shakeHands(SSLSocket socket) throws IOException {
        socket.setEnabledProtocols(new String[] {"TLSv1.3"});
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(HANDSHAKE_MILLIS);
        socket.startHandshake();
        return socket;
    }

    private static List<String> dnsNames(SSLSocket socket) throws IOException {
        try {
            Collection<List<?>> names = certificateOf(socket).getSubjectAlternativeNames();
            return Stream.ofNullable(names)
                    .flatMap(Collection::stream)
                    .filter(name -> name.getFirst().equals(DNS_NAME))
                    .map(name -> name.get(1).toString())
                    .toList();
        } catch (CertificateParsingException e) {
            throw new IOException(e);
        }
    }

    private static X509Certificate certificateOf(SSLSocket socket) throws SSLPeerUnverifiedException {
        return (X509Certificate) socket.getSession().getPeerCertificates()[0];
    }

    private SSLSocketFactory sockets() throws IOException {
        var authorities = new Bytes(Files.readAllBytes(caFile));
        Credentials.Stored identity = credentials.current();
        Context last = context;
        if (last == null
                || !last.authorities().equals(authorities)
                || !last.identity().equals(identity)) {
            last = new Context(authorities, identity, build(authorities, identity));
            context = last;
        }
        return last.sockets();
    }

    private SSLSocketFactory build(Bytes authorities, Credentials.Stored identity) throws IOException {
        try {
            var store = KeyStore.getInstance("JKS");
            store.load(null, null);
            var pem = new ByteArrayInputStream(authorities.array());
            for (var authority : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("ca" + store.size(), authority);
            }
            if (store.size() == 0) {
                throw new IOException(caFile + " holds no certificate yet");
            }
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            var tls = SSLContext.getInstance("TLS");
            tls.init(Credentials.keyManagers(identity), trust.getTrustManagers(), null);
            return tls.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot set up TLS from " + caFile + ": " + e.getMessage(), e);
        }
    }
}
