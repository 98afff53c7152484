# Only calls the project's own scripts, so that all of it can be run on any Debian 12.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        script: ${{ fromJSON((github.ref_type == 'tag' || github.event_name == 'workflow_dispatch') && '["run", "full"]' || '["run"]') }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/${{ matrix.script }}

  macos:
    runs-on: macos-latest
    continue-on-error: true # a try: the program has never been built there
    steps:
      - uses: actions/checkout@v4
      - run: brew install boost catch2 cli11 fmt google-benchmark ninja nlohmann-json pkgconf tbb tomlplusplus xxhash zstd
      - run: scripts/test

  package:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git nodejs npm
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/crownhead*
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes crownhead*
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
