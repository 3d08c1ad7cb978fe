package io.karve.node.agent.identity;

import io.karve.jobspec.value.Bytes;
import io.karve.node.agent.state.StateFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import org.jspecify.annotations.Nullable;

/** The node's key and its certificate, kept on disk so that steps work after a restart while the operator is down. */
public final class Credentials {
    /** The keys are in PKCS #8 and X.509 form, and the certificate in DER. */
    record Stored(
            Bytes privateKey, Bytes publicKey, @Nullable Bytes certificate) {}

    private final StateFile<Stored> file;
    private volatile Stored stored;

    public Credentials(Path stateDir) throws IOException {
        file = new StateFile<>(stateDir.resolve("identity.json"), Stored.class);
        stored = file.read().orElseGet(Credentials::generate);
    }

    private static Stored generate() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            return new Stored(
                    new Bytes(pair.getPrivate().getEncoded()),
                    new Bytes(pair.getPublic().getEncoded()),
                    null);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime cannot make a P-256 key", e);
        }
    }

    public Bytes publicKey() {
        return stored.publicKey();
    }

    /** Takes the certificate that the operator issued for the key, and returns when it expires. */
    public Instant accept(Bytes certificate) throws IOException {
        try {
            Instant expiry = parse(certificate).getNotAfter().toInstant();
            var certified = new Stored(stored.privateKey(), stored.publicKey(), certificate);
            stored = certified;
            save(certified);
            return expiry;
        } catch (GeneralSecurityException e) {
            throw new IOException("the operator's certificate for this node cannot be read", e);
        }
    }

    /** A node whose disk is full must still register, to report its jobs' ends. */
    private void save(Stored certified) {
        try {
            file.write(certified);
        } catch (IOException e) {
            System.getLogger(Credentials.class.getName())
                    .log(System.Logger.Level.WARNING, "the node's certificate is kept in memory only: " + e);
        }
    }

    Stored current() {
        return stored;
    }

    /** None before the first registration. */
    static KeyManager[] keyManagers(Stored stored) throws GeneralSecurityException, IOException {
        if (stored.certificate() == null) {
            return new KeyManager[0];
        }
        // The store never leaves memory, and PKCS #12 would spend thousands of hash rounds on its empty password.
        var store = KeyStore.getInstance("JKS");
        var password = new char[0];
        store.load(null, password);
        var key = KeyFactory.getInstance("EC")
                .generatePrivate(new PKCS8EncodedKeySpec(stored.privateKey().array()));
        store.setKeyEntry("node", key, password, new Certificate[] {parse(stored.certificate())});
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password);
        return factory.getKeyManagers();
    }

    private static X509Certificate parse(Bytes der) throws GeneralSecurityException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der.array()));
    }
}
