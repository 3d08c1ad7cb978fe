package io.karve.node.agent;

import io.karve.jobspec.value.Bytes;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority, as the operator has. */
final class Authority {
    private static final X500Name ISSUER = new X500Name("CN=test-ca");

    private final KeyPair keys = newKeys();
    private final AtomicLong serial = new AtomicLong();

    void writeTo(Path file) throws IOException {
        var own = describe(ISSUER, keys.getPublic().getEncoded(), Duration.ofDays(1))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
        Files.writeString(
                file,
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(sign(own))
                        + "\n-----END CERTIFICATE-----\n");
    }

    Bytes certify(String node, Bytes publicKey, Duration lifetime) throws IOException {
        return new Bytes(sign(describe(new X500Name("CN=" + node), publicKey.array(), lifetime)));
    }

    SSLContext server(String name) throws IOException, GeneralSecurityException {
        KeyPair own = newKeys();
        byte[] der = sign(describe(new X500Name("CN=operator"), own.getPublic().getEncoded(), Duration.ofDays(1))
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.dNSName, name))));
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", own.getPrivate(), new char[0], new Certificate[] {
            new JcaX509CertificateConverter().getCertificate(new X509CertificateHolder(der))
        });
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(store, new char[0]);
        var context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        return context;
    }

    private X509v3CertificateBuilder describe(X500Name subject, byte[] publicKey, Duration lifetime) {
        Instant now = Instant.now();
        return new X509v3CertificateBuilder(
                ISSUER,
                BigInteger.valueOf(serial.incrementAndGet()),
                Date.from(now.minusSeconds(60)),
                Date.from(now.plus(lifetime)),
                subject,
                SubjectPublicKeyInfo.getInstance(publicKey));
    }

    private byte[] sign(X509v3CertificateBuilder certificate) throws IOException {
        try {
            return certificate
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                    .getEncoded();
        } catch (OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyPair newKeys() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
