package io.karve.cli.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    private static Proxy choose(String server, Optional<String> named, String exceptions) {
        var variables = Map.of("HTTPS_PROXY", "proxy.example:3128", "no_proxy", exceptions);
        return Proxies.choose(URI.create("https://" + server), named, name -> Optional.ofNullable(variables.get(name)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.1.2.3:6443        | a.example, 10.0.0.0/8 | true
            11.1.2.3:6443        | 10.0.0.0/8,10.0.0.0/x | false
            110.0.0.1            | 10.0.0.1              | false
            10.0.0.1:6443        | 10.0.0.1:6443         | true
            [fd00::5]:6443       | 10.0.0.0/8,fd00::/8   | true
            [fd00::5]:6443       | [fd00::5]:6443        | true
            api.lab.example      | LAB.example           | true
            api.lab.example      | *.lab.example         | true
            lab.example          | lab.example:443       | true
            lab.example:6443     | lab.example:443       | false
            lab.example          | .lab.example          | false
            biolab.example       | lab.example,          | false
            lab.example          | *                     | true
            127.0.0.2            | ''                    | true
            [::1]                | ''                    | true
            """)
    void aServerIsReachedDirectlyWhereKubectlDoesSo(String server, String exceptions, boolean direct) {
        assertThat(choose(server, Optional.empty(), exceptions).type())
                .isEqualTo(direct ? Proxy.Type.DIRECT : Proxy.Type.HTTP);
    }

    @Test
    void theClustersOwnProxyKnowsNoExceptions() {
        assertThat(choose("lab.example", Optional.of("socks5://gate.example"), "*"))
                .isEqualTo(new Proxy(Proxy.Type.SOCKS, InetSocketAddress.createUnresolved("gate.example", 1080)));
    }
}
