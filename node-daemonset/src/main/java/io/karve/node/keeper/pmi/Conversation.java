package io.karve.node.keeper.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.MpiEvent;
import io.karve.protocol.step.MpiWorld;
import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Answers one rank. It begins in PMI-1, and goes on in PMI-2 from an init that asks for that until its finalize. */
final class Conversation {
    private static final String MAPPING = "PMI_process_mapping";
    // MPICH reads a reply into 1024 bytes. Without the mapping it compares host names.
    private static final int MOST_MAPPING_CHARS = 960;
    private static final AtomicLong LONE_PROGRAMS = new AtomicLong();

    private final int rank;
    private final MpiWorld world;
    private final String name;
    private final KeySpace keys;
    private final Reporter events;
    private boolean inside;
    private boolean second;

    Conversation(int rank, MpiWorld world, KeySpace keys, Reporter events) {
        this.rank = rank;
        this.world = world;
        // MPICH 5 names its shared memory after this, and a lone task's programs must not share theirs.
        name = world.size() == 1 ? world.name() + "." + LONE_PROGRAMS.incrementAndGet() : world.name();
        this.keys = keys;
        this.events = events;
    }

    /** Returns when the rank or its step has gone, or the rank has said what it may not. */
    void hold(Descriptor socket, Incoming in) {
        try (socket) {
            while (true) {
                String reply = second ? answerSecond(Request.readCounted(in)) : answerFirst(Request.readLine(in));
                socket.write(reply.getBytes(ISO_8859_1));
            }
        } catch (InvalidInputException | CallException e) {
            events.fail("task " + rank + ": PMI: " + e.getMessage());
        } catch (IOException e) {
            if (inside) {
                events.vanished();
            }
        }
    }

    private String answerFirst(Request request) throws IOException {
        return switch (request.command()) {
            case "init" -> {
                second = request.field("pmi_version").equals("2");
                inside = true;
                events.accept(new MpiEvent.Joined(rank));
                yield "cmd=response_to_init "
                        + (second ? "pmi_version=2 pmi_subversion=0" : "pmi_version=1 pmi_subversion=1") + " rc=0\n";
            }
            case "get_maxes" ->
                "cmd=maxes kvsname_max=256 keylen_max=" + KeySpace.MOST_KEY_CHARS + " vallen_max="
                        + KeySpace.MOST_VALUE_CHARS + " rc=0\n";
            case "get_appnum" -> "cmd=appnum appnum=0 rc=0\n";
            case "get_my_kvsname" -> "cmd=my_kvsname kvsname=" + name + " rc=0\n";
            case "get_universe_size" -> "cmd=universe_size size=" + world.size() + " rc=0\n";
            case "put" -> {
                keys.put(request.field("key"), request.field("value"));
                yield "cmd=put_result rc=0\n";
            }
            case "get" ->
                get(request.field("key"))
                        .map(value -> "cmd=get_result rc=0 value=" + value + "\n")
                        .orElse("cmd=get_result rc=-1 msg=key_not_found\n");
            case "barrier_in" -> {
                keys.barrier();
                yield "cmd=barrier_out rc=0\n";
            }
            case "finalize" -> {
                leave();
                yield "cmd=finalize_ack rc=0\n";
            }
            case "abort" -> abort(request);
            default -> throw request.unsupported();
        };
    }

    private String answerSecond(Request request) throws IOException {
        String command = request.command();
        if (command.equals("abort")) {
            return abort(request);
        }
        String thread = request.fields().containsKey("thrid") ? pair("thrid", request.field("thrid")) : "";
        String reply = "cmd=" + command + "-response;" + thread + "rc=0;" + resultOfSecond(request);
        return "%-6d%s".formatted(reply.length(), reply);
    }

    private String resultOfSecond(Request request) throws IOException {
        switch (request.command()) {
            case "fullinit" -> {
                return "pmi-version=2;pmi-subversion=0;rank=" + rank + ";size=" + world.size()
                        + ";appnum=0;debugged=FALSE;pmiverbose=FALSE;";
            }
            case "job-getid" -> {
                return pair("jobid", name);
            }
            case "kvs-get", "info-getjobattr" -> {
                return found(get(request.field("key")));
            }
            case "info-getnodeattr" -> {
                return found(keys.getForNode(
                        request.field("key"), "TRUE".equals(request.fields().get("wait"))));
            }
            case "kvs-put" -> keys.put(request.field("key"), request.field("value"));
            case "info-putnodeattr" -> keys.putForNode(request.field("key"), request.field("value"));
            case "kvs-fence" -> keys.barrier();
            case "finalize" -> leave();
            default -> throw request.unsupported();
        }
        return "";
    }

    private Optional<String> get(String key) {
        return switch (key) {
            case MAPPING -> Optional.of(keys.mapping()).filter(mapping -> mapping.length() <= MOST_MAPPING_CHARS);
            case "universeSize" -> Optional.of(Integer.toString(world.size()));
            default -> keys.get(key);
        };
    }

    private void leave() {
        inside = false;
        second = false;
        events.accept(new MpiEvent.Finalized(rank));
    }

    /** Has no reply: the rank waits to be killed. One that is alone is hung up on, and its task goes on. */
    private String abort(Request request) throws EOFException {
        if (world.size() == 1) {
            throw new EOFException();
        }
        String code = request.fields().getOrDefault("exitcode", "");
        events.accept(new MpiEvent.Aborted(rank, code.matches("-?\\d{1,9}") ? Integer.parseInt(code) : 1));
        return "";
    }

    private static String found(Optional<String> value) {
        return value.map(text -> "found=TRUE;" + pair("value", text)).orElse("found=FALSE;");
    }

    private static String pair(String name, String value) {
        return name + "=" + value.replace(";", ";;") + ";";
    }
}
