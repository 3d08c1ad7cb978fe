package io.karve.node.keeper.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.grpc.CallOptions;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.RegistryLogins.Login;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** The calls that Karve makes of containerd: CRI's for images, as a kubelet does, and its own for their layers. */
final class Containerd {
    private static final String IMAGES = "runtime.v1.ImageService/";
    private static final String LEASES = "containerd.services.leases.v1.Leases/";
    private static final String SNAPSHOTS = "containerd.services.snapshots.v1.Snapshots/";
    private static final String SNAPSHOTTER = "io.containerd.snapshotter.v1.";
    private static final String LOWER = "lowerdir=";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** An image that is on the node. The chain names its top layer. */
    record Stored(String id, String snapshotter, String chain, Environment environment) {}

    private static final class Refusal extends IOException {
        private final Status.Code code;

        Refusal(Status.Code code, String message) {
            super(message);
            this.code = code;
        }
    }

    private final Path socket;
    private final ManagedChannel channel;

    Containerd(Path socket) {
        this.socket = socket;
        channel = NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(socket))
                .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                .eventLoopGroup(new NioEventLoopGroup(
                        1, Thread.ofPlatform().daemon().name("containerd").factory()))
                .withOption(ChannelOption.SO_KEEPALIVE, null)
                .overrideAuthority("localhost")
                .usePlaintext()
                .directExecutor()
                .build();
    }

    /** Always asks the registry, and fetches only what the node lacks. Gives the image's id. */
    String pull(String image, Login login, Duration patience, BooleanSupplier abandoned) throws IOException {
        Wire request = Wire.EMPTY.with(1, Wire.EMPTY.with(1, image));
        if (!login.equals(Login.ANONYMOUS)) {
            request = request.with(
                    2,
                    Wire.EMPTY
                            .with(1, login.username())
                            .with(2, login.password())
                            .with(5, login.identityToken()));
        }
        return call(IMAGES + "PullImage", request, "", patience, abandoned).text(1);
    }

    /** Empty if the kubelet has removed it. */
    Optional<Stored> find(String id) throws IOException {
        Wire reply = call(
                IMAGES + "ImageStatus",
                Wire.EMPTY.with(1, Wire.EMPTY.with(1, id)).withFlag(2),
                "");
        JsonNode info = JSON.readTree(reply.message(2).text(2));
        var variables = new StringBuilder();
        info.at("/imageSpec/config/Env")
                .forEach(entry -> variables.append(entry.asText()).append('\0'));
        String chain = info.path("chainID").asText();
        Environment environment = Environment.fromBytes(variables.toString().getBytes(StandardCharsets.UTF_8));
        return chain.isEmpty() ? Optional.empty() : Optional.of(new Stored(id, snapshotter(), chain, environment));
    }

    /** The folders of an image's layers, from the top one down. They stay until the lease is ended. Safe to repeat. */
    List<String> hold(String lease, Stored image) throws IOException {
        var _ = unless(Status.Code.ALREADY_EXISTS, LEASES + "Create", Wire.EMPTY.with(1, lease), "");
        Wire view = Wire.EMPTY.with(1, image.snapshotter()).with(2, lease + "-" + image.chain());
        Optional<Wire> made =
                unless(Status.Code.ALREADY_EXISTS, SNAPSHOTS + "View", view.with(3, image.chain()), lease);
        Wire mount = (made.isPresent() ? made.get() : call(SNAPSHOTS + "Mounts", view, "")).message(1);
        if (mount.text(1).equals("bind")) {
            return List.of(mount.text(2));
        }
        return mount.texts(4).stream()
                .filter(option -> mount.text(1).equals("overlay") && option.startsWith(LOWER))
                .map(option -> List.of(option.substring(LOWER.length()).split(":")))
                .findFirst()
                .orElseThrow(() -> new IOException("containerd keeps images as " + mount.text(1)
                        + " file systems, and Karve needs its overlayfs or native snapshotter"));
    }

    void endLease(String lease) throws IOException {
        var _ = unless(Status.Code.NOT_FOUND, LEASES + "Delete", Wire.EMPTY.with(1, lease), "");
    }

    /** CRI names it only as its folder. */
    private String snapshotter() throws IOException {
        String folder = call(IMAGES + "ImageFsInfo", Wire.EMPTY, "")
                .message(1)
                .message(2)
                .text(1);
        int at = folder.lastIndexOf(SNAPSHOTTER);
        return at < 0 ? "overlayfs" : folder.substring(at + SNAPSHOTTER.length());
    }

    private Optional<Wire> unless(Status.Code expected, String method, Wire request, String lease) throws IOException {
        try {
            return Optional.of(call(method, request, lease));
        } catch (Refusal e) {
            if (e.code == expected) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Wire call(String method, Wire request, String lease) throws IOException {
        return call(method, request, lease, PATIENCE, () -> false);
    }

    private Wire call(String method, Wire request, String lease, Duration patience, BooleanSupplier abandoned)
            throws IOException {
        var headers = new Metadata();
        headers.put(Metadata.Key.of("containerd-namespace", Metadata.ASCII_STRING_MARSHALLER), "k8s.io");
        if (!lease.isEmpty()) {
            headers.put(Metadata.Key.of("containerd-lease", Metadata.ASCII_STRING_MARSHALLER), lease);
        }
        var descriptor = MethodDescriptor.newBuilder(Wire.MARSHALLER, Wire.MARSHALLER)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(method)
                .build();
        Future<Wire> reply = ClientCalls.futureUnaryCall(
                ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers))
                        .newCall(descriptor, CallOptions.DEFAULT.withDeadlineAfter(patience)),
                request);
        try {
            while (!abandoned.getAsBoolean()) {
                try {
                    return reply.get(100, TimeUnit.MILLISECONDS);
                } catch (TimeoutException _) {
                    // Only to look again whether it is still wanted.
                }
            }
            throw new IOException("the job is ending");
        } catch (ExecutionException | InterruptedException e) {
            throw refusal(Status.fromThrowable(e), patience);
        } finally {
            reply.cancel(false);
        }
    }

    private Refusal refusal(Status status, Duration patience) {
        if (status.getCode() == Status.Code.UNAVAILABLE) {
            // The next call then connects at once, and does not wait out a growing pause.
            channel.enterIdle();
        }
        return new Refusal(
                status.getCode(),
                switch (status.getCode()) {
                    case UNAVAILABLE ->
                        "containerd does not answer at " + socket + " (" + status.getDescription() + ")";
                    case UNIMPLEMENTED -> socket + " is not a containerd of version 1.6 or later with CRI";
                    case DEADLINE_EXCEEDED ->
                        "it did not end in the " + Math.max(0, patience.toSeconds()) + " s that it had";
                    default -> String.valueOf(status.getDescription());
                });
    }
}
