package io.karve.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.internal.CertUtils;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.karve.jobspec.value.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Whom a connection trusts, and the certificate that it shows. */
final class Tls {
    private static final char[] NO_PASSWORD = {};

    private Tls() {}

    static SSLSocketFactory sockets(Section cluster, Credentials credentials)
            throws GeneralSecurityException, IOException {
        // These stores never leave memory, so they need none of the slow ciphers of PKCS12.
        Security.setProperty("keystore.type", "JKS");
        var context = SSLContext.getInstance("TLS");
        context.init(keys(credentials), trust(cluster), null);
        SSLSocketFactory plain = context.getSocketFactory();
        return cluster.text("tls-server-name")
                .<SSLSocketFactory>map(name -> new NamedServer(plain, name))
                .orElse(plain);
    }

    private static KeyManager[] keys(Credentials credentials) throws GeneralSecurityException, IOException {
        String chain = credentials.clientCertificateData();
        String key = credentials.clientKeyData();
        if (chain == null || chain.isBlank()) {
            return new KeyManager[0];
        }
        if (key == null) {
            throw new InvalidInputException("its client certificate has no key");
        }
        chain = blocks(chain, "CERTIFICATE");
        key = blocks(key, "PRIVATE KEY");
        String algorithm = CertificateFactory.getInstance("X.509")
                .generateCertificate(stream(chain))
                .getPublicKey()
                .getAlgorithm();
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(
                CertUtils.createKeyStore(stream(chain), stream(key), algorithm, NO_PASSWORD, null, NO_PASSWORD),
                NO_PASSWORD);
        return factory.getKeyManagers();
    }

    /** One file may hold both the certificate and its key, and openssl puts a curve's parameters before a key. */
    private static String blocks(String pem, String kind) {
        String wanted = Stream.of(pem.split("(?=-----BEGIN )", -1))
                .filter(block -> block.contains(kind + "-----"))
                .collect(Collectors.joining());
        if (wanted.isEmpty()) {
            throw new InvalidInputException("its client credentials lack a " + kind + " in PEM form");
        }
        return wanted;
    }

    /** An authority that is named is the only one. With none, the public ones count. */
    private static TrustManager[] trust(Section cluster) throws GeneralSecurityException, IOException {
        if (cluster.isOn("insecure-skip-tls-verify")) {
            return SSLUtils.trustManagers(null, null, true, null, null);
        }
        KeyStore store = null;
        Optional<byte[]> named = cluster.content("certificate-authority");
        if (named.isPresent()) {
            store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate authority : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(named.get()))) {
                store.setCertificateEntry(Integer.toString(store.size()), authority);
            }
        }
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(UTF_8));
    }
}
