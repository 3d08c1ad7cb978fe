# Tests every change, and publishes a tag such as v0.1.0. To publish, the repository needs
#   the variable IMAGE_PREFIX     a registry and a path in it, as in HOST/hpc
#   the secrets REGISTRY_USER and REGISTRY_PASSWORD, unless the registry takes the workflow's own token
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - uses: mamba-org/setup-micromamba@v2
      # As root, since the tests make cgroups and run jobs as other users.
      - run: sudo env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" ./dev test

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      PREFIX: ${{ vars.IMAGE_PREFIX }}
      RELEASE: dist/target/release
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Check the settings and the tag
        run: |
          : "${PREFIX:?set the repository variable IMAGE_PREFIX}"
          version=$(yq .appVersion charts/karve/Chart.yaml)
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "the tag is $GITHUB_REF_NAME, and the chart's appVersion is $version" >&2
            exit 1
          fi
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - name: Build the images, the plugin and the chart
        run: |
          ./dev dist -Dkarve.version="$VERSION" -Dkarve.prefix="$PREFIX/" \
            -Dkarve.url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          yq --inplace '.image.prefix = strenv(PREFIX)' charts/karve/values.yaml
          helm package charts/karve --version "$VERSION" --destination "$RELEASE"
      - name: Push the images and the chart
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER || github.actor }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "${PREFIX%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          helm registry login "${PREFIX%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          for image in karve-operator karve-agent; do
            docker load --input "$RELEASE/$image.tar"
            docker push "$PREFIX/$image:$VERSION"
          done
          helm push "$RELEASE/karve-$VERSION.tgz" "oci://$PREFIX/charts"
      - name: Release the plugin, its krew manifest and the chart
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md \
            "$RELEASE"/kubectl-karve-*.tar.gz "$RELEASE/karve.yaml" "$RELEASE/karve-$VERSION.tgz"
