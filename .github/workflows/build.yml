name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, since a Linux build needs at least the glibc that it was built with.
          - { platform: linux, runner: ubuntu-22.04, flags: "" }
          - { platform: windows, runner: windows-latest, flags: "" }
          - { platform: macos, runner: macos-latest, flags: --universal }
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: matrix.platform == 'macos'
        run: rustup target add x86_64-apple-darwin aarch64-apple-darwin
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- --deny warnings
      - run: cargo test --workspace
      - run: cargo xtask demo
      - run: cargo xtask package ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: spume-${{ matrix.platform }}
          path: target/spume-*.zip
          if-no-files-found: error
