package io.karve.operator.images;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.value.ImageName;
import io.karve.protocol.launch.RegistryLogins.Login;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyringTest {
    private final Keyring keyring = new Keyring();

    private boolean add(String json) {
        return keyring.add(Base64.getEncoder().encodeToString(json.getBytes(UTF_8)));
    }

    private List<String> usersFor(String image) {
        return keyring.loginsFor(ImageName.parse(image)).stream()
                .map(Login::username)
                .toList();
    }

    @Test
    void aLoginGoesOnlyToItsOwnRegistryAndPath() {
        add("""
                {"auths": {"https://One.example.org/v2/": {"username": "host"}, "one.example.org/team": {"username": "team"},
                 "*.example.net:5000": {"username": "any"}, "https://index.example.com/v1/": {"username": "old"}}}""");

        assertThat(usersFor("one.example.org/team/solver:1")).containsExactly("team", "host");
        assertThat(usersFor("one.example.org/teams/solver")).containsExactly("host");
        assertThat(usersFor("a.example.net:5000/solver")).containsExactly("any");
        assertThat(usersFor("example.com/solver")).containsExactly("old");
        for (String other :
                List.of("one.example.org.example.net/a", "one.example.org:81/a", "a.b.example.net:5000/a", "solver")) {
            assertThat(usersFor(other)).as(other).isEmpty();
        }
    }

    @Test
    void bothFormatsAreReadAndABrokenFileIsTold() {
        assertThat(add("{\"one.example.org\": {\"auth\": \"YWRhOmE6Yg==\"}}")).isTrue();
        assertThat(add("{\"auths\": ")).isFalse();

        assertThat(keyring.loginsFor(ImageName.parse("one.example.org/a")))
                .containsExactly(new Login("ada", "a:b", ""));
    }
}
