apiVersion: karve.io/v1
kind: Cluster
metadata:
  name: karve
spec:
  name: hopper
  tenants:
    # The hosts must know this Unix user.
    - {namespace: physics, user: physics}
  admins:
    kubernetesGroups: [hpc-admins]
  kubelet:
    taintComputeNodes: true
    guardPods: true
    # Any image that has sleep will do, such as the operator's.
    guardImage: busybox:1.37
