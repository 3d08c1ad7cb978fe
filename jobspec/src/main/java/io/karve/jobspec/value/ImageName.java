package io.karve.jobspec.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A container image in a registry.
 *
 * @param registry its host and perhaps its port; empty for the container runtime's default
 * @param version as in {@code :1.2} or {@code @sha256:...}, or empty
 */
public record ImageName(String registry, String repository, String version) {
    private static final int MAX_LENGTH = 512;
    private static final Pattern HOST = Pattern.compile("localhost|[\\w.-]+:\\d{1,5}|[\\w-]+\\.[\\w.-]+");
    private static final Pattern REST =
            Pattern.compile("([a-z0-9][a-z0-9._/-]*)((?::\\w[\\w.-]{0,127})?(?:@sha256:[0-9a-f]{64})?)");

    /** As Kubernetes writes it, or as Pyxis does, with # after the registry. */
    public static ImageName parse(String text) {
        String name = text.replaceFirst("^docker://", "");
        if (name.length() > MAX_LENGTH) {
            throw new InvalidInputException("an image's name has at most " + MAX_LENGTH + " characters");
        }
        if (name.matches("[/.~].*|.*\\.(sqsh|sif)")) {
            throw new InvalidInputException("an image comes from a registry, not from a file; push it to one");
        }
        if (name.matches("[^/]*@(?!sha256:).*")) {
            throw new InvalidInputException("leave out USER@; the namespace's pull secrets say who pulls");
        }
        String[] parts = name.split(name.contains("#") ? "#" : "/", 2);
        boolean hasHost = parts.length == 2 && HOST.matcher(parts[0]).matches();
        Matcher rest = REST.matcher(hasHost ? parts[1] : name);
        if (!rest.matches() || rest.group(1).endsWith("/") || rest.group(1).contains("//")) {
            throw new InvalidInputException(
                    "expected [REGISTRY#]IMAGE[:TAG] with the image in lower case, such as registry.example.org#team/solver:1.2");
        }
        return new ImageName(hasHost ? parts[0] : "", rest.group(1), rest.group(2));
    }

    @Override
    public String toString() {
        return (registry.isEmpty() ? "" : registry + "/") + repository + version;
    }
}
