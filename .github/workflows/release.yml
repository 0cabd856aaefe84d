# A tag such as v0.3.0 drafts a release with the archives and the wheels. A run by hand only
# builds them. Each platform has a runner of its own kind, so that it can run what it builds.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: The tag is the crate's version
        if: github.ref_type == 'tag'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  archive:
    needs: version
    strategy:
      fail-fast: false
      matrix: &platforms
        include:
          # Its glibc is older than Debian 12's.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04, is_profiled: true }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm, is_profiled: true }
          - { target: x86_64-apple-darwin, runner: macos-15-intel, is_profiled: true }
          - { target: aarch64-apple-darwin, runner: macos-latest, is_profiled: true }
          - { target: x86_64-pc-windows-msvc, runner: windows-latest, is_profiled: true }
          # Rust writes malformed profiles here.
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm, is_profiled: false }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      # On Windows the program must not need Visual C++'s runtime.
      LINKING: ${{ contains(matrix.target, 'windows') && '-Ctarget-feature=+crt-static' || '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
          components: llvm-tools
      - name: Profile the bench
        if: matrix.is_profiled
        run: |
          RUSTFLAGS="$LINKING -Cprofile-generate=$RUNNER_TEMP/counts" \
            cargo run --release --locked --target "$TARGET" --bin tabiya -- bench
          # Sparse, or the kernels of other processors would count as cold, and be made small.
          "$(rustc --print target-libdir)/../bin/llvm-profdata" merge --sparse \
            --output "$RUNNER_TEMP/bench.profdata" "$RUNNER_TEMP/counts"
          echo "GUIDANCE=-Cprofile-use=$RUNNER_TEMP/bench.profdata" >> "$GITHUB_ENV"
      - id: pack
        uses: taiki-e/upload-rust-binary-action@v1
        env:
          RUSTFLAGS: ${{ env.LINKING }} ${{ env.GUIDANCE }}
        with:
          bin: tabiya
          target: ${{ matrix.target }}
          locked: true
          include: README.md,LICENSE,docs,examples
          leading-dir: true
          checksum: sha256
          # The last job uploads everything or nothing.
          dry-run: true
      - name: Play a game
        run: |
          "target/$TARGET/release/tabiya" selfplay --variant equinox --depth 4
      - uses: actions/upload-artifact@v6
        with:
          name: archive-${{ matrix.target }}
          path: |
            ${{ steps.pack.outputs.tar }}
            ${{ steps.pack.outputs.zip }}
            ${{ steps.pack.outputs.sha256 }}
          if-no-files-found: error

  wheel:
    needs: version
    strategy:
      fail-fast: false
      matrix: *platforms
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Put the licence where maturin finds it
        run: cp LICENSE src/python
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: src/python
          target: ${{ matrix.target }}
          manylinux: 2_28
          rustup-components: llvm-tools
          args: --release --locked --out wheels ${{ matrix.is_profiled && '--pgo' || '' }}
      - name: Install and test it
        run: |
          python -m pip install src/python/wheels/*.whl
          python -m unittest discover --start-directory engine-tests/python/package
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: src/python/wheels/*.whl
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [archive, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: files
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "" files/*
