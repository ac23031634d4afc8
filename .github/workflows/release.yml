# This workflow has not been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The programs need a glibc no older than the builder's. Ubuntu 22.04, with 2.35, is the oldest that has WebKitGTK 4.1.
          - { name: linux-x64, os: ubuntu-24.04, container: "ubuntu:22.04" }
          - { name: linux-arm64, os: ubuntu-24.04-arm, container: "ubuntu:22.04" }
          - { name: darwin-arm64, os: macos-15 }
          - { name: darwin-x64, os: macos-15-intel }
          - { name: win32-x64, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - name: Keep line endings as they are committed
        if: runner.os == 'Windows'
        run: git config --global core.autocrlf false
      - name: Install what the container lacks
        if: matrix.container
        run: |
          apt-get update -qq
          DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ca-certificates curl git xvfb xauth openbox xdotool
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag names the version
        if: github.ref_type == 'tag'
        run: |
          if ! grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml; then
            echo "::error::$GITHUB_REF_NAME is not the version in Cargo.toml"
            exit 1
          fi
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          rustup default stable
      - run: scripts/package
      - name: Answer a real dialog
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            xvfb-run sh -c 'openbox & scripts/answer-one'
          else
            scripts/answer-one
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ matrix.name }}
          path: target/package/
          if-no-files-found: error

  # A job of its own, so that no dependency's build script runs beside a token that can write.
  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: packages-*
          path: packages
          merge-multiple: true
      - name: Attach the packages to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" packages/* --clobber
          else
            case $GITHUB_REF_NAME in *-*) early=true ;; *) early=false ;; esac
            gh release create "$GITHUB_REF_NAME" packages/* --verify-tag --generate-notes --prerelease="$early"
          fi
