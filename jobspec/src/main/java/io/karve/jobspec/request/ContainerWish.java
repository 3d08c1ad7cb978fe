package io.karve.jobspec.request;

import io.karve.jobspec.value.BindMounts;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The container that a job or step asks to run in.
 *
 * @param keptVariables those whose exported values win over the image's
 */
public record ContainerWish(
        ImageName image, BindMounts mounts, @Nullable String workdir, boolean mountsHome, List<String> keptVariables) {
    private static final List<String> FIELDS = List.of(
            Field.IMAGE.name(),
            Field.CONTAINER_MOUNTS.name(),
            Field.CONTAINER_WORKDIR.name(),
            Field.CONTAINER_MOUNT_HOME.name(),
            Field.CONTAINER_ENV.name());

    /** Those of a request's fields that are about its container. */
    public static Map<String, String> fieldsOf(Map<String, String> options) {
        var fields = new HashMap<String, String>();
        FIELDS.forEach(name -> Optional.ofNullable(options.get(name)).ifPresent(value -> fields.put(name, value)));
        return fields;
    }

    /** Empty for a request that runs on the host. */
    public static Optional<ContainerWish> of(JobRequest request) {
        Optional<BindMounts> mounts = request.get(Field.CONTAINER_MOUNTS);
        Optional<String> workdir = request.get(Field.CONTAINER_WORKDIR);
        Optional<Boolean> home = request.get(Field.CONTAINER_MOUNT_HOME);
        Optional<String> kept = request.get(Field.CONTAINER_ENV);
        Optional<ImageName> image = request.get(Field.IMAGE);
        if (image.isEmpty() && (mounts.isPresent() || workdir.isPresent() || home.isPresent() || kept.isPresent())) {
            throw new InvalidInputException(
                    "the options of a container need an image; give --container-image, or spec.image");
        }
        return image.map(name -> new ContainerWish(
                name,
                mounts.orElse(BindMounts.NONE),
                workdir.orElse(null),
                home.orElse(true),
                kept.map(names -> List.of(names.split(","))).orElse(List.of())));
    }
}
