package io.karve.outline;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.protocol.link.Call;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReleasedMessagesTest {
    private enum Want {
        HOLD,
        RUN
    }

    private sealed interface Place permits Host, Anywhere {}

    private record Host(String name) implements Place {}

    private record Anywhere() implements Place {}

    private record Ask(
            Want want, List<Place> places, @Nullable String note, int count) implements Call<Call.Done> {}

    private static final String ASK = Outline.of(List.of(Ask.class)).text().replace("ReleasedMessagesTest$", "");

    static File[] releases() {
        return new File("../fixtures").listFiles();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void programsOfEachReleaseAndThePresentOnesCanReadEachOther(File release) throws Exception {
        Outline released = Outline.parse(Files.readString(release.toPath().resolve("messages.txt")));
        assertThat(released.types())
                .containsKeys(
                        "agent.ToAgent$Instruct",
                        "keeper.ToKeeper$Hold",
                        "warm.WarmCall$FindPort",
                        "gateway.GatewayCall$Submit");
        assertThat(Mismatches.between(released, Outline.ofProtocol())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Ask MESSAGE       | Beg MESSAGE               | Ask is gone
            ' count:int?'     | ''                        | Ask.count is gone
            count:int?        | count:String?             | Ask.count was int? and is String?
            note:String?      | note:String               | Ask.note was String? and is String
            name:String       | name:String?              | Host.name was String and is String?
            name:String       | name:String rack:String   | Host.rack is new, and must be nullable
            List<outline.Place> | outline.Place           | Ask.places was List
            ' HOLD:'          | ''                        | Want.HOLD is gone
            Anywhere:         | Everywhere:               | Place.Anywhere is gone
            Want ENUM         | Want RECORD               | Ask.want was
            :link.Call$Done   | :String                   | Ask.(reply) was
            """)
    void eachKindOfBreakIsCaught(String before, String after, String complaint) {
        assertThat(mismatchesAfter(before, after)).singleElement().asString().contains(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name:String       | name:String rack:String? slots:int?
            HOLD:             | HOLD: PAUSE:
            Anywhere:         | Nowhere:outline.Anywhere Anywhere:
            outline.Host      | moved.Machine
            outline.Ask       | moved.Ask
            """)
    void additionsAndNamesThatDoNotTravelPass(String before, String after) {
        assertThat(mismatchesAfter(before, after)).isEmpty();
    }

    private static List<String> mismatchesAfter(String before, String after) {
        assertThat(ASK).contains(before);
        return Mismatches.between(Outline.parse(ASK), Outline.parse(ASK.replace(before, after)));
    }
}
