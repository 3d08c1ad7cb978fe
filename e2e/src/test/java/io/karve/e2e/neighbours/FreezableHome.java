package io.karve.e2e.neighbours;

import io.karve.e2e.Shell;

/** A home folder on FUSE, in the lab's mount namespace, that hangs while its server is stopped. */
record FreezableHome(Shell admin, String folder) implements AutoCloseable {
    /** The server is killed when this JVM has gone, however that happens, which fails every call that waits for it. */
    static FreezableHome of(Shell admin, String user) {
        var home = new FreezableHome(admin, admin.out("echo ~" + user));
        // With locks forwarded, closing a file waits for the server, as it does on NFS. Not even KILL ends that wait.
        admin.write("serve", """
                setpriv --pdeathsig KILL bindfs -f --multithreaded --enable-lock-forwarding \\
                  -o attr_timeout=0,entry_timeout=0 "$1" "$1" &
                echo $! >server
                echo $$ >guard
                exec tail --pid="$2" -f /dev/null
                """);
        admin.out("setsid -f sh serve %s %d >serve.log 2>&1"
                .formatted(home.folder, ProcessHandle.current().pid()));
        admin.awaitOutput("test -s guard && stat -f -c %T " + home.folder + " | cut -c1-4", "fuse");
        return home;
    }

    void freeze() {
        admin.out("kill -STOP $(<server)");
    }

    void thaw() {
        admin.out("kill -CONT $(<server)");
    }

    @Override
    public void close() {
        admin.out("kill -KILL $(<guard); umount --lazy --no-canonicalize " + folder);
    }
}
