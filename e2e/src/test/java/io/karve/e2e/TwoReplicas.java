package io.karve.e2e;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** For tests that fail an operator or its database: a lab of their own, with two replicas on PostgreSQL. */
abstract class TwoReplicas {
    static final String LEADER = "kubectl -n karve-system get lease karve-leader -o jsonpath='{.spec.holderIdentity}'";

    @AutoClose
    static TestLab lab;

    final Shell sh = lab.shell();

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 1 --cores 8 --replicas 2").orFail();
    }

    @BeforeEach
    void startWhatIsDown() {
        lab.dev("up").orFail();
    }
}
