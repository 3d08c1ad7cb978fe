package io.karve.protocol.link;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.karve.core.job.Price;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.samples.Column;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The value types that travel as one number, string, list or run of bytes. */
final class ValueTypes extends SimpleModule {
    private static final int BYTES_PER_VARIABLE = 256;

    ValueTypes() {
        carryNumber(Instant.class, Instant::toEpochMilli, Instant::ofEpochMilli);
        carryNumber(Duration.class, Duration::toMillis, Duration::ofMillis);
        carryNumber(JobId.class, JobId::value, JobId::new);
        carryNumber(Memory.class, Memory::megabytes, Memory::new);
        carryNumber(Price.class, Price::millionths, Price::new);
        carryNumber(TimeLimit.class, TimeLimit::seconds, TimeLimit::new);
        carry(IndexSet.class, String.class, IndexSet::toString, IndexSet::parse, ValueTypes::sizeOfSet);
        carryColumns();
        carryBytes();
        carry(
                Environment.class,
                byte[].class,
                Environment::toBytes,
                Environment::fromBytes,
                ValueTypes::sizeOfVariables);
    }

    private void carryBytes() {
        addSerializer(Bytes.class, new JsonSerializer<Bytes>() {
            @Override
            public void serialize(Bytes value, JsonGenerator out, SerializerProvider provider) throws IOException {
                if (value.length() >= Payload.SMALLEST_ATTACHMENT
                        && provider.getAttribute(Payload.class) instanceof Payload.Attachments attachments) {
                    out.writeNumber(attachments.add(value));
                } else {
                    out.writeBinary(value.array());
                }
            }
        });
        addDeserializer(Bytes.class, new JsonDeserializer<Bytes>() {
            @Override
            public Bytes deserialize(JsonParser in, DeserializationContext context) throws IOException {
                if (in.isExpectedNumberIntToken()
                        && context.getAttribute(Payload.class) instanceof Payload.Attachments attachments) {
                    return attachments
                            .take(in.getIntValue())
                            .orElseThrow(
                                    () -> new JsonParseException(in, "a message names bytes that it does not hold"));
                }
                return new Bytes(context.readValue(in, byte[].class));
            }
        });
    }

    private void carryColumns() {
        addSerializer(Column.class, new JsonSerializer<Column>() {
            @Override
            public void serialize(Column value, JsonGenerator out, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(value.toArray(), out);
            }
        });
        addDeserializer(Column.class, new JsonDeserializer<Column>() {
            @Override
            public Column deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return Column.of(context.readValue(in, Float[].class));
            }
        });
    }

    private static long sizeOfSet(String list) {
        return IndexSet.parse(list).toBitSet().size() / Byte.SIZE;
    }

    private static long sizeOfVariables(byte[] entries) {
        return BYTES_PER_VARIABLE
                * IntStream.range(0, entries.length)
                        .filter(i -> entries[i] == 0)
                        .count();
    }

    /** A listing has a dozen of these in each row, so no reader or writer is looked up for them. */
    private <T> void carryNumber(Class<T> type, ToLongFunction<T> write, LongFunction<T> read) {
        addSerializer(type, new JsonSerializer<T>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeNumber(write.applyAsLong(value));
            }
        });
        addDeserializer(type, new JsonDeserializer<T>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return read.apply(in.getLongValue());
            }
        });
    }

    /** The size is the heap that the value takes, where that can be far more than on the wire. */
    private <T, W> void carry(
            Class<T> type, Class<W> wire, Function<T, W> write, Function<W, T> read, ToLongFunction<W> size) {
        addSerializer(type, new JsonSerializer<T>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(write.apply(value), out);
            }
        });
        addDeserializer(type, new JsonDeserializer<T>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                W carried = context.readValue(in, wire);
                if (context.getAttribute(Allowance.Tab.class) instanceof Allowance.Tab tab) {
                    tab.add(size.applyAsLong(carried));
                }
                return read.apply(carried);
            }
        });
    }
}
