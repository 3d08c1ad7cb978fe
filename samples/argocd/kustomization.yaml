# List this folder under components in the kustomization that installs Argo CD.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: argocd-cm
    behavior: merge
    options: {disableNameSuffixHash: true}
    files:
      - resource.customizations.health.karve.io_Job=health.lua
      - resource.customizations.health.karve.io_CronJob=health.lua
      - resource.customizations.health.karve.io_Partition=health.lua
      - resource.customizations.health.karve.io_Node=health.lua
      - resource.customizations.health.karve.io_Cluster=health.lua
      - resource.customizations.health.karve.io_Account=health.lua
      - resource.customizations.health.karve.io_QOS=health.lua
      - resource.customizations.health.karve.io_Reservation=health.lua
