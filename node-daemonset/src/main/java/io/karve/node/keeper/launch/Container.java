package io.karve.node.keeper.launch;

import io.karve.jobspec.request.ContainerWish;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.linux.Descriptor;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A container that is ready. Its namespaces belong to the job's user, who enters them with no privilege, so its tasks are
 * the keeper's own children like any others.
 *
 * @param ofImage the variables of the image and of its devices
 * @param ofUser those that a login would start with
 */
public record Container(
        ContainerWish wish, Descriptor users, Descriptor mounts, Environment ofImage, Environment ofUser)
        implements AutoCloseable {
    private static final String IMAGE = "KARVE_IMAGE";

    private static final Predicate<String> NOT_THE_IMAGES = Pattern.compile(
                    "(SLURM|KARVE|PMI)_.*|(CUDA|ROCR|HIP)_VISIBLE_DEVICES|TMPDIR|HOME|HOSTNAME")
            .asMatchPredicate();

    /** Whether these are the variables of a process in a container of this image. */
    public static boolean isAround(ContainerWish wish, Environment exported) {
        return exported.get(IMAGE).equals(Optional.of(wish.image().toString()));
    }

    /**
     * The image's variables win over those that came along from the host, whose PATH would be of no use. They lose to those
     * that were named one by one, or were set in the container.
     *
     * @param named whether the given ones are meant to go on top of a login environment
     */
    public Environment environment(Environment given, boolean named) {
        Environment own = ofImage.without(NOT_THE_IMAGES);
        Environment all;
        if (named) {
            all = ofUser.with(own).with(given);
        } else if (isAround(wish, given)) {
            all = given;
        } else {
            all = given.with(own)
                    .with(given.without(name -> !wish.keptVariables().contains(name)));
        }
        return all.with(IMAGE, wish.image().toString());
    }

    String home() {
        return ofUser.get("HOME").orElseThrow();
    }

    /** What runs in it runs on. */
    @Override
    public void close() {
        users.close();
        mounts.close();
    }
}
