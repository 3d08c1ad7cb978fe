package io.karve.cli.dashboard;

import com.sun.net.httpserver.HttpServer;
import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

/** Serves the dashboard on loopback until the command is ended. */
public final class Dashboard extends PlainCommand {
    private static final Flag PORT = Flag.of(
            "-p, --port=PORT",
            "the port to listen on; by default a new one each time, which is safer on a shared machine");
    private static final Flag NO_BROWSER = Flag.of("--no-browser", "only print the address");
    private static final Options OPTIONS = new Options("karve dashboard [OPTION...]", Map.of(), PORT, NO_BROWSER);
    private static final String LOOPBACK = "127.0.0.1";

    public Dashboard() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        caller.needOwnProcess();
        if (!line.operands().isEmpty()) {
            throw new InvalidInputException("takes only options; for a port, give --port=PORT");
        }
        int wanted = line.last(PORT, text -> Numbers.parse(text, 0, 0xFFFF)).orElse(0);
        // Whoever the cluster refuses learns it here, and not from an empty page.
        gateway.call(new GatewayCall.WhoAmI());
        String key = RetryKey.next();
        HttpServer server = listen(wanted);
        server.createContext("/", new Door(key, caller.uid(), gateway));
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();

        int port = server.getAddress().getPort();
        String address = "http://" + LOOPBACK + ":" + port + "/#key=" + key;
        caller.out().println(address);
        caller.out().flush();
        caller.err().println("dashboard: this address acts as you, so keep it to yourself. Ctrl-C ends it.");
        if (caller.environment().get("SSH_CONNECTION").isPresent()) {
            caller.err()
                    .println("dashboard: to reach it from your own machine, run there: ssh -N -L " + port + ":"
                            + LOOPBACK + ":" + port + " " + caller.host());
        }
        if (!line.has(NO_BROWSER)) {
            Browser.open(address, caller);
        }
        new CountDownLatch(1).await();
        return 0;
    }

    private static HttpServer listen(int port) throws IOException {
        // Headers and body are separate writes, and the second would wait for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            return HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), port), 0);
        } catch (BindException e) {
            throw new InvalidInputException("cannot listen on port " + port + " here (" + e.getMessage()
                    + "); give another, or leave out --port");
        }
    }
}
