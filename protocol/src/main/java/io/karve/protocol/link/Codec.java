package io.karve.protocol.link;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import io.karve.jobspec.value.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns Karve's records into bytes and back. Unknown fields are skipped, so that programs of different releases can
 * talk, and a missing one is an error unless it is a primitive or marked nullable.
 */
public final class Codec {
    // An object, and the reference or map entry that leads to it.
    private static final int BYTES_PER_TOKEN = 64;
    private static final int BUFFERS = 16;

    private final ObjectMapper mapper;
    private final Map<Class<?>, JavaType> replyTypes = new ConcurrentHashMap<>();

    private Codec(JsonFactory format) {
        // The usual pool is one for each thread, which is of no use where each call has a thread of its own.
        format.setRecyclerPool(JsonRecyclerPools.newBoundedPool(BUFFERS));
        mapper = new ObjectMapper(format)
                .setAnnotationIntrospector(new RecordIntrospector())
                .registerModules(new ValueTypes(), new Novelties())
                .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    }

    private static final class Binary {
        static final Codec CODEC = new Codec(new CBORFactory());
    }

    private static final class Json {
        static final Codec CODEC = new Codec(new JsonFactory());
    }

    /** CBOR, for links. */
    public static Codec binary() {
        return Binary.CODEC;
    }

    /** For the HTTP API and for files. */
    public static Codec json() {
        return Json.CODEC;
    }

    /** Does now the work that the first use of a type would do. */
    public void prepare(Class<?> type) {
        mapper.readerFor(type);
        mapper.writerFor(type);
    }

    /** The same for a call and its reply. */
    public void prepare(Call<?> call) {
        mapper.writerFor(call.getClass());
        mapper.readerFor(replyType(call));
    }

    public byte[] encode(Object value) {
        try {
            return mapper.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        return present(mapper.readValue(bytes, type), type);
    }

    Payload pack(Object value) {
        var attachments = new Payload.Attachments(new ArrayList<>());
        try {
            byte[] cbor =
                    mapper.writer().withAttribute(Payload.class, attachments).writeValueAsBytes(value);
            return new Payload(attachments.list, new Bytes(cbor));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Charges any tab for what is built, before or as it is: a few bytes can stand for a great deal. */
    <T> T unpack(Payload payload, Class<T> type, Allowance.@Nullable Tab tab) throws IOException {
        byte[] bytes = payload.cbor().array();
        ObjectReader reader = reader(payload, mapper.constructType(type));
        if (tab == null) {
            return present(reader.readValue(bytes), type);
        }
        long tokens = 0;
        try (var parser = mapper.createParser(bytes)) {
            while (parser.nextToken() != null) {
                tokens++;
            }
        }
        tab.add(tokens * BYTES_PER_TOKEN);
        try {
            return present(reader.withAttribute(Allowance.Tab.class, tab).readValue(bytes), type);
        } catch (IOException e) {
            if (e.getCause() instanceof CallException refusal) {
                throw refusal;
            }
            throw e;
        }
    }

    private ObjectReader reader(Payload payload, JavaType type) {
        ObjectReader reader = mapper.readerFor(type);
        if (type.isTypeOrSubTypeOf(Binding.class)) {
            reader = reader.withHandler(Novelties.REFUSED);
        }
        return payload.attachments().isEmpty()
                ? reader
                : reader.withAttribute(Payload.class, new Payload.Attachments(payload.attachments()));
    }

    private static <T> T present(@Nullable T value, Class<T> type) throws IOException {
        if (value == null) {
            throw new IOException("expected a " + type.getSimpleName() + ", not null");
        }
        return value;
    }

    public <R> R decodeReply(byte[] bytes, Call<R> call) throws IOException {
        return unpackReply(new Payload(List.of(), new Bytes(bytes)), call);
    }

    <R> R unpackReply(Payload payload, Call<R> call) throws IOException {
        return reader(payload, replyType(call)).readValue(payload.cbor().array());
    }

    private JavaType replyType(Call<?> call) {
        Call<?> inner = call instanceof Call.Wrapper<?> wrapper ? wrapper.call() : call;
        return replyTypes.computeIfAbsent(
                inner.getClass(),
                type -> mapper.getTypeFactory().findTypeParameters(mapper.constructType(type), Call.class)[0]);
    }
}
