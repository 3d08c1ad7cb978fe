package io.karve.crds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The chart's definitions are the records' own, as {@link DefinitionsTest} holds. */
class ReleasedDefinitionsTest {
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final String WIDGET = """
            spec:
              scope: Cluster
              names: {kind: Widget, shortNames: [kw]}
              versions:
              - name: v1
                served: true
                schema:
                  openAPIV3Schema:
                    required: [size]
                    x-kubernetes-validations: [{rule: self.size != 7}, {rule: '[dyn(self.?size)] == [dyn(oldSelf.?size)]'}]
                    properties:
                      size: {type: integer, minimum: 1, maximum: 9, default: 2, description: Big.}
                      mode: {type: string, enum: [Fast, Slow]}
                      tags: {type: array, items: {type: string, pattern: ^a$}}
            """;

    static Stream<File> definitions() {
        return Stream.of(new File("../fixtures").listFiles())
                .flatMap(release -> Stream.of(new File(release, "definitions").listFiles()));
    }

    @ParameterizedTest
    @MethodSource("definitions")
    void chartTakesAllThatAReleaseTook(File released) throws IOException {
        Path present = Path.of("../charts/karve/crds").resolve(released.getName());
        assertThat(Breaks.between(YAML.readTree(released), YAML.readTree(present.toFile())))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            mode:              ; manner:                    ; v1.mode is gone
            type: integer      ; type: string               ; v1.size: type was "integer" and is "string"
            items: {type: string ; items: {type: integer    ; v1.tags[]: type was
            required: [size]   ; required: [size, mode]     ; v1.mode is newly required
            [Fast, Slow]       ; [Fast]                     ; v1.mode: enum was
            pattern: ^a$       ; pattern: ^a$, enum: [a]    ; v1.tags[]: enum was absent
            maximum: 9         ; maximum: 8                 ; maximum was 9 and is 8
            minimum: 1         ; minimum: 2                 ; minimum was 1 and is 2
            type: array        ; type: array, maxItems: 99  ; maxItems was absent
            pattern: ^a$       ; pattern: ^b$               ; pattern was
            default: 2         ; default: 3                 ; default was 2 and is 3
            "default: 2, "     ; ""                         ; default was 2 and is absent
            enum:              ; default: Fast, enum:       ; default was absent
            != 7}              ; != 7}, {rule: has(self.mode)} ; the rule has(self.mode) is new
            enum:              ; x-kubernetes-validations: [{rule: self > 'G'}], enum: ; v1.mode: the rule
            .?size)]           ; .?size), dyn(self.?mode)]  ; is new
            type: array        ; type: array, x-kubernetes-list-type: set ; x-kubernetes-list-type was absent
            scope: Cluster     ; scope: Namespaced          ; scope was "Cluster"
            kind: Widget       ; kind: Gadget               ; kind was
            [kw]               ; [kwid]                     ; shortNames was
            name: v1           ; name: v2                   ; v1 is gone
            served: true       ; served: false              ; served was true
            """)
    void eachKindOfBreakIsCaught(String before, String after, String complaint) throws IOException {
        assertThat(breaksOf(WIDGET.replace(before, after)))
                .singleElement()
                .asString()
                .contains(complaint);
    }

    @Test
    void additionsAndWiderBoundsPass() throws IOException {
        String wider = WIDGET.replace("minimum: 1, maximum: 9", "minimum: 0")
                        .replace("Big.", "Large.")
                        .replace("[Fast, Slow]", "[Fast, Even, Slow]")
                        .replace("^a$", "^a$|^b$")
                        .replace("[kw]", "[kw, kwid]")
                        .replace("required: [size]", "required: [weight]")
                        .replace(".?size)]", ".?size), dyn(self.?colour)]")
                        .replace(
                                "self.size != 7}",
                                "(self.size != 7) || has(self.mode)}, {rule: '!has(self.colour) || self.size > 1'}")
                + """
                          weight: {type: integer, default: 1}
                          colour: {type: object, required: [red], properties: {red: {type: integer, maximum: 255}}}
                """;
        assertThat(breaksOf(wider)).isEmpty();
    }

    private static List<String> breaksOf(String changed) throws IOException {
        return Breaks.between(YAML.readTree(WIDGET), YAML.readTree(changed));
    }
}
