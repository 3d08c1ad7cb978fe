# Put an image of your own in the place of this one. For srun it needs bash, coreutils and util-linux.
apiVersion: karve.io/v1
kind: Job
metadata:
  name: image
spec:
  image: registry.example.org/team/solver:1.2
  containerMounts: /etc/os-release:/host/os-release:ro
  tasks: 2
  memory: 200M
  timeLimit: 5m
  output: image.out
  script: |
    #!/bin/bash
    echo "$(id -un) runs $KARVE_IMAGE"
    head -n 1 /host/os-release
    echo input >"$TMPDIR/data"
    srun --label cat "$TMPDIR/data"
