package io.karve.operator.mail;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.MailTypes;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LetterTest {
    @Test
    void usersTextStaysText() {
        String hostile = "a\u202e\u001b[2J\r\nBcc: x";
        var job = new JobView(
                new JobId(1),
                "",
                hostile,
                new Owner("ada", 1001, 100, "users"),
                "main",
                Phase.FAILED,
                "None",
                hostile,
                0,
                Map.of(),
                new JobView.Size(1, 1, 1, Memory.NONE, 0),
                TimeLimit.UNLIMITED,
                new JobView.Times(Instant.EPOCH, null, null),
                List.of(),
                null,
                null,
                null,
                0,
                new JobFiles("", "", "", "", false),
                "login");

        Letter letter = Letter.about(job, MailTypes.Occasion.REQUEUE, "lab", Instant.EPOCH);

        assertThat(letter.subject()).isEqualTo("Slurm Job_id=1 Name=a??[2J??Bcc: x Requeued");
        assertThat(letter.body()).endsWith("\na??[2J??Bcc: x\n");
    }
}
