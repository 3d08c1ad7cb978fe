package io.karve.operator.mail;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.crds.cluster.MailServer;
import io.karve.jobspec.value.MailTypes;
import io.karve.operator.accounting.Posts;
import io.karve.operator.outbox.Courier;
import io.karve.operator.secrets.SiteSecret;
import io.karve.protocol.link.Codec;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The site's mail server. It takes one letter at a time, so that a job's letters arrive in their order. */
record Smtp(SiteSecret secret, Supplier<Optional<MailServer>> server) implements Courier {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Override
    public boolean hasServer() {
        return server.get().isPresent();
    }

    @Override
    public CompletableFuture<Optional<Failure>> send(Posts.Post post) {
        Optional<Failure> failure = Optional.empty();
        try {
            transmit(server.get().orElseThrow(), Codec.json().decode(post.body().getBytes(UTF_8), Letter.class));
        } catch (MessagingException | KubernetesClientException | IOException e) {
            failure = Optional.of(new Failure(faultOf(e), e.toString().replaceAll("\\p{Cc}+", " ")));
        }
        return CompletableFuture.completedFuture(failure);
    }

    private static Fault faultOf(Exception failure) {
        return switch (failure) {
            case AddressException _, IOException _ -> Fault.POST_FOR_GOOD;
            case SendFailedException refusal ->
                refusal.getInvalidAddresses() != null && refusal.getInvalidAddresses().length > 0
                        ? Fault.POST_FOR_GOOD
                        : Fault.POST;
            default -> Fault.SERVER;
        };
    }

    private void transmit(MailServer to, Letter letter) throws MessagingException {
        var message = new MimeMessage(Session.getInstance(settings(to)));
        message.setFrom(new InternetAddress(to.from(), true));
        String domain = Objects.requireNonNullElse(
                to.domain(), to.from().substring(to.from().indexOf('@') + 1));
        for (String name : MailTypes.recipients(letter.recipients())) {
            // The library would send each character's low byte, which may be a space or a line's end.
            if (!US_ASCII.newEncoder().canEncode(name)) {
                throw new AddressException("an address must be in ASCII", name);
            }
            message.addRecipient(
                    Message.RecipientType.TO,
                    new InternetAddress(name.contains("@") ? name : name + "@" + domain, true));
        }
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setSubject(letter.subject(), UTF_8.name());
        message.setText(letter.body(), UTF_8.name());
        if (Boolean.TRUE.equals(to.login())) {
            Transport.send(message, key("username"), key("password"));
        } else {
            Transport.send(message);
        }
    }

    private static Properties settings(MailServer server) {
        boolean tls = "TLS".equals(server.security());
        boolean startTls = !tls && !"None".equals(server.security());
        var settings = new Properties();
        Map.<String, Object>of(
                        "host", server.host(),
                        "port", Objects.requireNonNullElse(server.port(), tls ? 465 : startTls ? 587 : 25),
                        "ssl.enable", tls,
                        "ssl.checkserveridentity", true,
                        "starttls.enable", startTls,
                        "starttls.required", startTls,
                        "auth", Boolean.TRUE.equals(server.login()),
                        "connectiontimeout", PATIENCE.toMillis(),
                        "timeout", PATIENCE.toMillis())
                .forEach((name, value) -> settings.setProperty("mail.smtp." + name, value.toString()));
        return settings;
    }

    private String key(String key) throws MessagingException {
        String value = secret.text(key).strip();
        if (value.isEmpty()) {
            throw new MessagingException(secret + " is missing, or has no key " + key);
        }
        return value;
    }
}
