package io.karve.cli.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.accounting.Sacct;
import io.karve.cli.cluster.Sinfo;
import io.karve.cli.command.Command;
import io.karve.cli.queue.Squeue;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever format is asked for, it is printed or refused. These inputs are also where ./dev accept fuzz starts from. */
class FormatsFuzzTest {
    private final Terminal terminal = new Terminal(new Site());

    /** The words are separated by line ends. */
    private void prints(Command command, String words) {
        Terminal.Result result = terminal.run(command, words.split("\n", 0));
        assertThat(result.status() == 0 || !result.err().isEmpty()).isTrue();
    }

    @Test
    void formatWithoutEndIsRefused() {
        String limit = "at most 500 columns";
        assertThatThrownBy(() -> prints(new Squeue(), "-o" + "%9999i".repeat(20_000)))
                .hasMessageContaining(limit);
        assertThatThrownBy(() -> prints(new Squeue(), "-O" + "name:9999,".repeat(20_000)))
                .hasMessageContaining(limit);
        assertThatThrownBy(() -> prints(new Sacct(Site.CLOCK), "-o" + "jobid%9999,".repeat(20_000)))
                .hasMessageContaining(limit);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-o%.18i %9P %j|%T %M %l %R %b\n-SP,t,-p",
                "-Ojobid:.18,name:5|,tres-alloc,state\n-tall\n-j1,7,12_999999",
                "-Ojobid,name:9999"
            })
    void squeue(String words) {
        prints(new Squeue(), words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-o%9P %.5a %F/%C %N %G\n-S+P,-t", "-NOnodehost:100,gres:.12,statelong\n-nn[1-2]\n-tidle,mix"})
    void sinfo(String words) {
        prints(new Sinfo(Site.CLOCK), words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-ojobid%-20,jobname%3,state,maxrss\n--units=G\n-Snow-2days",
                "-P\n--delimiter=;\n-oJobID,Elapsed\n-j1.0,3",
                "--csv"
            })
    void sacct(String words) {
        prints(new Sacct(Site.CLOCK), words);
    }
}
