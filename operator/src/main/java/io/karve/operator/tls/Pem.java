package io.karve.operator.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Keys and certificates as Kubernetes stores them. */
final class Pem {
    private Pem() {}

    static String of(X509Certificate certificate) throws GeneralSecurityException, IOException {
        return write("CERTIFICATE", certificate.getEncoded());
    }

    static String of(PrivateKey key) throws IOException {
        return write("PRIVATE KEY", key.getEncoded());
    }

    private static String write(String type, byte[] der) throws IOException {
        var text = new StringWriter();
        try (var writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(type, der));
        }
        return text.toString();
    }

    static List<X509Certificate> certificates(String text) throws CertificateException {
        var certificates = CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(text.getBytes(UTF_8)));
        if (certificates.isEmpty()) {
            throw new CertificateException("there is no certificate");
        }
        return certificates.stream().map(X509Certificate.class::cast).toList();
    }

    static PrivateKey privateKey(String text) throws GeneralSecurityException, IOException {
        try (var reader = new PemReader(new StringReader(text))) {
            PemObject key = reader.readPemObject();
            if (key == null) {
                throw new IOException("there is no private key");
            }
            return KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key.getContent()));
        }
    }
}
