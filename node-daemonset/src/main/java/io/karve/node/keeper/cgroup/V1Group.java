package io.karve.node.keeper.cgroup;

import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.node.keeper.linux.Device;
import io.karve.node.keeper.linux.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Under cgroup v1. Parts have their own cgroups for memory, pids and CPU time, and for CPUs if they have fewer than the job. */
record V1Group(Folder cpuset, Folder devices, Folder memory, Folder pids, Folder freezer, Folder cpuacct)
        implements Group {
    static final List<String> CONTROLLERS = List.of("cpuset", "devices", "memory", "pids", "freezer", "cpuacct");

    /** From a folder for each of the controllers, in their order. */
    static V1Group of(List<Folder> folders) {
        return new V1Group(
                folders.get(0), folders.get(1), folders.get(2), folders.get(3), folders.get(4), folders.get(5));
    }

    /** Makes the cgroups that hold all jobs. */
    void prepare() throws IOException {
        make();
        inheritCpus(cpuset);
        // Before Linux 5.11 it is off by default, and a job's limit would not hold for its parts.
        memory.writeIfPresent("memory.use_hierarchy", 1);
    }

    /** A new cpuset is empty, and takes no process and no child with CPUs of its own. */
    static void inheritCpus(Folder cpuset) throws IOException {
        Folder parent = cpuset.child("..");
        cpuset.write("cpuset.cpus", parent.read("cpuset.effective_cpus"));
        cpuset.write("cpuset.mems", parent.read("cpuset.effective_mems"));
    }

    @Override
    public void create(Limits limits) throws IOException {
        make();
        cpuset.write("cpuset.cpus", limits.cpus());
        cpuset.write("cpuset.mems", cpuset.child("..").read("cpuset.mems"));
        limitMemory(limits.memory());
        memory.write("memory.swappiness", 0);
        // Inherited from above, where it may be set to pause processes instead of killing one.
        memory.write("memory.oom_control", 0);
        pids.write("pids.max", limits.processes());
        for (Device device : limits.denied()) {
            deny(device);
        }
    }

    /** Beneath a cgroup that lists what it allows, the kernel takes the denial, but leaves an entry with a wildcard in force. */
    private void deny(Device device) throws IOException {
        String kind = device.block() ? "b " : "c ";
        devices.write("devices.deny", kind + device.major() + ":" + device.minor() + " rwm");
        String allowing = kind + "(\\*|" + device.major() + "):(\\*|" + device.minor() + ") [rw].*";
        for (String entry : devices.read("devices.list").lines().toList()) {
            if (entry.matches(allowing)) {
                throw new IOException(
                        "the keeper's devices cgroup allows " + entry + ", so it cannot deny one of those");
            }
        }
    }

    @Override
    public Group part(int number) {
        return new V1Group(
                cpuset.part(number), devices, memory.part(number), pids.part(number), freezer, cpuacct.part(number));
    }

    @Override
    public void limit(IndexSet cpus, Memory most) throws IOException {
        if (!cpus.isEmpty()) {
            cpuset.make();
            cpuset.write("cpuset.cpus", cpus);
            cpuset.write("cpuset.mems", cpuset.parent().read("cpuset.mems"));
        }
        if (!most.equals(Memory.NONE)) {
            memory.make();
            limitMemory(most);
        }
    }

    private void limitMemory(Memory most) throws IOException {
        memory.write("memory.limit_in_bytes", most.bytes());
        memory.writeIfPresent("memory.memsw.limit_in_bytes", most.bytes());
    }

    @Override
    public String entrance() throws IOException {
        memory.make();
        pids.make();
        cpuacct.make();
        // A shell has one thread, and moving a thread spares the kernel the lock that moving a process takes.
        return Stream.of(cpuset.exists() ? cpuset : cpuset.parent(), devices, memory, pids, freezer, cpuacct)
                .map(folder -> folder.entrance("tasks"))
                .collect(Collectors.joining(" && "));
    }

    @Override
    public List<Path> forLogins() {
        return folders().stream().map(Folder::path).toList();
    }

    @Override
    public Set<Long> processes() throws IOException {
        return pids.number("pids.current") == 0 ? Set.of() : pids.processes();
    }

    @Override
    public void kill() throws IOException {
        // With forks forbidden, no process can keep ahead of the list.
        pids.writeIfPresent("pids.max", 0);
        processes().forEach(pid -> Processes.signal(pid, Processes.KILL));
    }

    @Override
    public void freeze(boolean frozen) throws IOException {
        freezer.write("freezer.state", frozen ? "FROZEN" : "THAWED");
    }

    @Override
    public boolean ranOutOfMemory() throws IOException {
        // Only the victim's own cgroup counts a kill.
        for (Folder folder : memory.tree()) {
            if (folder.countsOomKill("memory.oom_control")) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Optional<Counters> counters() {
        return Optional.of(new V1Counters(cpuacct, memory, pids));
    }

    @Override
    public void remove() throws IOException {
        boolean wholeJob = pids.path().getFileName().equals(devices.path().getFileName());
        if (wholeJob) {
            part(SCRIPT).remove();
        }
        for (Folder folder : wholeJob ? folders() : List.of(cpuset, memory, pids, cpuacct)) {
            folder.remove();
        }
    }

    private void make() throws IOException {
        for (Folder folder : folders()) {
            folder.make();
        }
    }

    private List<Folder> folders() {
        return List.of(cpuset, devices, memory, pids, freezer, cpuacct);
    }
}
