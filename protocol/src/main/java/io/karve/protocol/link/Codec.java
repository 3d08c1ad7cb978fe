package io.karve.protocol.link;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Turns Karve's records into bytes and back. Unknown fields are skipped, so that programs of different releases can
 * talk, and a missing one is an error unless it is a primitive or marked nullable.
 */
public final class Codec {
    private final ObjectMapper mapper;

    private Codec(JsonFactory format) {
        mapper = new ObjectMapper(format)
                .setAnnotationIntrospector(new RecordIntrospector())
                .registerModule(new ValueTypes())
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

    public byte[] encode(Object value) {
        try {
            return mapper.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        T value = mapper.readValue(bytes, type);
        if (value == null) {
            throw new IOException("expected a " + type.getSimpleName() + ", not null");
        }
        return value;
    }

    public <R> R decodeReply(byte[] bytes, Call<R> call) throws IOException {
        Call<?> inner = call instanceof Call.Wrapper<?> wrapper ? wrapper.call() : call;
        var type = mapper.constructType(inner.getClass());
        return mapper.readValue(bytes, mapper.getTypeFactory().findTypeParameters(type, Call.class)[0]);
    }
}
