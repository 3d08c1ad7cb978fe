# Runs once, however often the site is applied. Give it a new name to run it again.
apiVersion: karve.io/v1
kind: Job
metadata:
  name: smoke-test-1
  namespace: physics
spec:
  partition: debug
  envFrom:
    - configMapRef: {name: site-settings}
  script: |
    #!/bin/bash
    echo "$SITE runs jobs as $USER"
