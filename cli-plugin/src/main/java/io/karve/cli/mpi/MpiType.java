package io.karve.cli.mpi;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.step.MpiService;

/** The values of --mpi. Each but none leaves the program to pick its protocol. */
public final class MpiType {
    public static final String LIST = "list";

    public static final String LISTING = """
            MPI plugin types are...
            \tnone
            \tpmi2
            \tpmix
            specific pmix plugin versions available: pmix_v3,pmix_v4,pmix_v5
            """;

    private MpiType() {}

    public static MpiService parse(String value) {
        if (!value.matches("none|pmi2|pmix(_v\\d)?")) {
            throw new InvalidInputException(
                            "the types are none, pmi2, pmix and pmix_vN; without this option both PMI and PMIx are served")
                    .asRefusal();
        }
        return switch (value) {
            case "none" -> MpiService.NONE;
            case "pmi2" -> MpiService.DESCRIPTOR;
            default -> MpiService.PORTS;
        };
    }
}
