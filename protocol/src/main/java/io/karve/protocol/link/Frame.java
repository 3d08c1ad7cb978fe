package io.karve.protocol.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** The unit on every stream: a kind, the id that pairs a reply with its call, a message's name, and a body. */
record Frame(byte kind, long id, String name, Payload body) {
    static final byte CALL = 'C';
    static final byte REPLY = 'R';
    static final byte PROBLEM = 'P';
    static final byte NOTICE = 'N';
    static final byte HEARTBEAT = 'H';

    static Frame of(byte kind, long id, Object content) {
        return new Frame(
                kind,
                id,
                content.getClass().getSimpleName(),
                content instanceof Payload packed ? packed : Codec.binary().pack(content));
    }

    /** What precedes a body, and says what reading it will take. */
    record Head(byte kind, long id, String name, int length) {
        private static final int LONGEST_NAME = 256;

        static Head read(DataInputStream in, int maxBody) throws IOException {
            byte kind = in.readByte();
            long id = in.readLong();
            int nameLength = in.readUnsignedShort();
            if (nameLength > LONGEST_NAME) {
                throw new IOException("the other end does not speak Karve's protocol");
            }
            String name = new String(in.readNBytes(nameLength), UTF_8);
            int length = in.readInt();
            if (length < 0 || length > maxBody) {
                throw new IOException("a message of " + length + " bytes is over the limit of " + maxBody);
            }
            return new Head(kind, id, name, length);
        }

        Frame readBody(DataInputStream in) throws IOException {
            return new Frame(kind, id, name, Payload.read(in, length));
        }
    }

    void write(DataOutputStream out) throws IOException {
        out.writeByte(kind);
        out.writeLong(id);
        out.writeUTF(name);
        out.writeInt(body.length());
        body.write(out);
    }
}
