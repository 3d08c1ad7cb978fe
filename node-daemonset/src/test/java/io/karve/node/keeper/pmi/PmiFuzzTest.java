package io.karve.node.keeper.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.value.Bytes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank may send anything. These inputs are also where ./dev accept fuzz starts from. */
class PmiFuzzTest {
    private interface Reader {
        Request read(InputStream in) throws IOException;
    }

    /** No field may have a NUL, which separates keys and values in a fence. */
    private static void readsToTheEnd(Bytes wire, Reader reader) {
        var in = new ByteArrayInputStream(wire.array());
        try {
            while (in.available() > 0) {
                Request request = reader.read(in);
                String all = request.command() + request.fields();
                assertThat(all).doesNotContain("\0").hasSizeLessThan(3 * Request.MOST_CHARS);
            }
        } catch (IOException e) {
            assertThat(e).isInstanceOf(EOFException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cmd=init pmi_version=1\ncmd=put kvsname=karve.1.0 key=a value=x= y\ncmd=barrier_in\n",
                "mcmd=spawn\n"
            })
    void firstVersion(Bytes wire) {
        readsToTheEnd(wire, Request::readLine);
    }

    @ParameterizedTest
    @ValueSource(strings = {"13    cmd=fullinit;29    cmd=kvs-put;key=a;value=x;;y;"})
    void secondVersion(Bytes wire) {
        readsToTheEnd(wire, Request::readCounted);
    }
}
