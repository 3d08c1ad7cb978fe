package io.karve.node.keeper.image;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A protobuf message, by the numbers of its fields. The few that Karve needs do not repay generated classes. */
record Wire(UnknownFieldSet fields) {
    static final Wire EMPTY = new Wire(UnknownFieldSet.getDefaultInstance());

    static final MethodDescriptor.Marshaller<Wire> MARSHALLER = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(Wire message) {
            return message.fields().toByteString().newInput();
        }

        @Override
        public Wire parse(InputStream bytes) {
            try {
                return new Wire(UnknownFieldSet.parseFrom(bytes));
            } catch (IOException e) {
                throw Status.INTERNAL.withCause(e).asRuntimeException();
            }
        }
    };

    Wire with(int number, String text) {
        return with(number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFromUtf8(text)));
    }

    Wire with(int number, Wire message) {
        return with(number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(message.fields.toByteString()));
    }

    Wire withFlag(int number) {
        return with(number, UnknownFieldSet.Field.newBuilder().addVarint(1));
    }

    private Wire with(int number, UnknownFieldSet.Field.Builder field) {
        return new Wire(fields.toBuilder().addField(number, field.build()).build());
    }

    List<String> texts(int number) {
        return fields.getField(number).getLengthDelimitedList().stream()
                .map(ByteString::toStringUtf8)
                .toList();
    }

    /** Empty if it is absent. */
    String text(int number) {
        return String.join("", texts(number));
    }

    /** The first, where there are many; empty if there is none. */
    Wire message(int number) throws InvalidProtocolBufferException {
        List<ByteString> all = fields.getField(number).getLengthDelimitedList();
        return all.isEmpty() ? EMPTY : new Wire(UnknownFieldSet.parseFrom(all.getFirst()));
    }

    /** Not the fields, which may be a login. */
    @Override
    public String toString() {
        return "a message";
    }
}
