package io.karve.operator.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A CA's key and certificate, and the two kinds of certificate that it signs.  */
record Issuer(PrivateKey key, X509Certificate certificate) {
    static final Duration LIFE = Duration.ofDays(5 * 365);
    static final Duration LEAF_LIFE = Duration.ofDays(90);

    /** A host whose clock is behind must still accept a new certificate. */
    private static final Duration SKEW = Duration.ofDays(1);

    private static final SecureRandom RANDOM = new SecureRandom();

    static Issuer create(String name, Instant now) throws GeneralSecurityException, IOException {
        KeyPair keys = newKeys();
        var builder = builder(named(name), named(name), keys.getPublic(), now, now.plus(LIFE))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
        return new Issuer(keys.getPrivate(), sign(builder, keys.getPrivate()));
    }

    static KeyPair newKeys() throws GeneralSecurityException {
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    Instant made() {
        return certificate.getNotBefore().toInstant().plus(SKEW);
    }

    Instant expiry() {
        return certificate.getNotAfter().toInstant();
    }

    X509Certificate forServer(String dnsName, PublicKey subjectKey, Instant now)
            throws GeneralSecurityException, IOException {
        var names = new GeneralNames(new GeneralName(GeneralName.dNSName, dnsName));
        return sign(
                leaf(dnsName, subjectKey, now, KeyPurposeId.id_kp_serverAuth)
                        .addExtension(Extension.subjectAlternativeName, false, names),
                key);
    }

    /** It has no alternative name, which is all that the API server and agents accept of the operator. */
    X509Certificate forNode(String node, PublicKey subjectKey, Instant now)
            throws GeneralSecurityException, IOException {
        return sign(leaf(node, subjectKey, now, KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth), key);
    }

    private X509v3CertificateBuilder leaf(String name, PublicKey subjectKey, Instant now, KeyPurposeId... purposes)
            throws GeneralSecurityException, IOException {
        var issuer = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        return builder(issuer, named(name), subjectKey, now, Collections.min(List.of(now.plus(LEAF_LIFE), expiry())))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey()));
    }

    private static X509v3CertificateBuilder builder(
            X500Name issuer, X500Name subject, PublicKey subjectKey, Instant now, Instant until) {
        var serial = new BigInteger(128, RANDOM).add(BigInteger.ONE);
        return new JcaX509v3CertificateBuilder(
                issuer, serial, Date.from(now.minus(SKEW)), Date.from(until), subject, subjectKey);
    }

    private static X500Name named(String commonName) {
        return new X500Name(new RDN[] {new RDN(BCStyle.CN, new DERUTF8String(commonName))});
    }

    private static X509Certificate sign(X509v3CertificateBuilder builder, PrivateKey key)
            throws GeneralSecurityException {
        try {
            return new JcaX509CertificateConverter()
                    .getCertificate(builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e);
        }
    }

    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().getName();
    }
}
