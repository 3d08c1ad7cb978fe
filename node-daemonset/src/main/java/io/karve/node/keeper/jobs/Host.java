package io.karve.node.keeper.jobs;

import io.karve.core.job.Attempt;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.cgroup.Cgroups;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.BatchLauncher;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Scratch;
import io.karve.node.keeper.launch.Users;
import io.karve.node.keeper.linux.Device;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.usage.Gauges;
import io.karve.node.keeper.usage.Sensors;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What all of a keeper's jobs share. */
public record Host(
        String bootId,
        Path journals,
        Cgroups cgroups,
        boolean allowUnenforced,
        BatchLauncher launcher,
        JobMounts mounts,
        Scratch scratch,
        Containers.Site containers,
        Steps.Site site,
        Sensors sensors) {

    /**
     * Makes an attempt's cgroups.
     *
     * @throws InvalidInputException if it cannot run here through the job's fault
     */
    void confine(ToKeeper.Hold order) throws IOException {
        Launch launch = order.launch();
        Users.checkCanBecome(launch.owner());
        if (cgroups.unenforced() != null && !allowUnenforced) {
            throw new IOException(cgroups.unenforced() + "; set KARVE_ALLOW_UNENFORCED to run jobs even so");
        }
        var limits = new Group.Limits(
                order.confinement().cpus(), order.share().memory(), mostProcesses(order), denied(order));
        Group group = cgroups.of(launch.attempt());
        try {
            group.create(limits);
        } catch (IOException e) {
            throw new IOException("cannot confine the job: " + e.getMessage(), e);
        }
    }

    int mostProcesses(ToKeeper.Hold order) {
        return Math.min(
                order.launch().maxProcesses(),
                cgroups.processIds(order.confinement().ofNode()));
    }

    /** With its node files, and mounts of its own, where the keeper may make them. */
    Enclosure enclose(ToKeeper.Hold order, boolean inherited) throws IOException {
        launcher.nodeFiles().write(order.launch());
        Group group = cgroups.of(order.attempt());
        return new Enclosure(
                group,
                cgroups.isPrivileged() ? mounts.open(order.launch()) : null,
                new Gauges(group, sensors, Gauges.Stake.of(order), inherited));
    }

    /** Those of a job's variables that only the keeper knows. */
    Environment variables(Launch launch, Instant held) {
        return Times.of(launch, held)
                .with(launcher.nodeFiles().variables(launch))
                .with(scratch.variables(launch));
    }

    LoginPasses passes() {
        return new LoginPasses(journals.resolveSibling("logins"));
    }

    /** The same host, with another folder of journals. */
    public Host withJournals(Path folder) {
        return new Host(bootId, folder, cgroups, allowUnenforced, launcher, mounts, scratch, containers, site, sensors);
    }

    /** For an attempt in which nothing is to start. */
    Enclosure remains(Attempt attempt) {
        Group group = cgroups.of(attempt);
        return new Enclosure(group, null, new Gauges(group, sensors, Gauges.Stake.NONE, true));
    }

    void discardFiles(Attempt attempt) throws IOException {
        launcher.discard(attempt);
        mounts.discard(attempt);
    }

    /** Undoes what was done for an attempt that was never held. */
    void clearAway(Enclosure enclosure, Attempt attempt) {
        enclosure.clear();
        var _ = enclosure.gauges().endJob();
        enclosure.remove();
        try {
            discardFiles(attempt);
            Journal.of(journals, attempt).delete();
        } catch (IOException e) {
            System.getLogger(Host.class.getName()).log(System.Logger.Level.WARNING, "job " + attempt + ": " + e);
        }
    }

    private List<Device> denied(ToKeeper.Hold order) throws IOException {
        var devices = new ArrayList<Device>();
        for (String path : order.confinement().deniedDevices()) {
            Optional<Device> device = Device.at(Path.of(path));
            if (cgroups.isPrivileged()) {
                devices.add(device.orElseThrow(
                        () -> new IOException("cannot keep the job from " + path + ", which is not a device node")));
            } else if (device.isPresent() && !allowUnenforced) {
                throw new IOException(
                        "only root can keep a job from " + path + "; set KARVE_ALLOW_UNENFORCED to run jobs even so");
            }
        }
        return devices;
    }
}
