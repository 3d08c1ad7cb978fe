# A whole site, for a chart that was installed with cluster.create=false: kubectl apply -k samples/site
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - cluster.yaml
  - partitions.yaml
  - physics.yaml
  - smoke-test.yaml
configMapGenerator:
  - name: site-settings
    namespace: physics
    # A Job's spec cannot be changed, so the name in its envFrom has to stay.
    options: {disableNameSuffixHash: true}
    literals:
      - SITE=hopper
