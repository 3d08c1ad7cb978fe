package io.karve.operator.tls;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** The operator's key, which lives in memory only, and its newest certificate. Each handshake asks here. */
final class ServerKeys extends X509ExtendedKeyManager {
    private static final String ALIAS = "operator";

    private final String name;
    private final KeyPair keys;
    private volatile @Nullable X509Certificate certificate;

    ServerKeys(String name) throws GeneralSecurityException {
        this.name = name;
        keys = Issuer.newKeys();
    }

    /** Takes a new certificate once half the life of the present one is over, as agents do. */
    void renewIfDue(Issuer signer, Instant now) throws GeneralSecurityException, IOException {
        X509Certificate present = certificate;
        if (present == null
                || !now.plus(Issuer.LEAF_LIFE.dividedBy(2))
                        .isBefore(present.getNotAfter().toInstant())) {
            X509Certificate renewed = signer.forServer(name, keys.getPublic(), now);
            // Fails where the Secret's key and certificate are not a pair.
            renewed.verify(signer.certificate().getPublicKey());
            certificate = renewed;
        }
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return new X509Certificate[] {Objects.requireNonNull(certificate)};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return keys.getPrivate();
    }

    @Override
    public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        return keyType.equals(keys.getPublic().getAlgorithm()) ? new String[] {ALIAS} : new String[0];
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return Stream.of(getServerAliases(keyType, issuers)).findFirst().orElse(null);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return chooseServerAlias(keyType, issuers, null);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }
}
