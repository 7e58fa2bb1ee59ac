# Attaches the program and the Python wheel, built for each system, to a release when that is published.
name: Release
on:
  release:
    types: [published]
permissions:
  contents: write

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program runs on any glibc that is no older than the one it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      # Otherwise the program would need the Visual C++ runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          targets: ${{ matrix.target }}
      - run: cargo install --path . --locked --target "$TARGET" --root built
      - name: Pack and attach
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: |
          name=gridcast-$TAG-$TARGET
          mkdir "$name"
          cp -R built/bin/* README.md LICENSE-APACHE LICENSE-MIT docs "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            archive=$name.zip
            7z a "$archive" "$name"
          else
            archive=$name.tar.gz
            tar -czf "$archive" "$name"
          fi
          gh release upload "$TAG" "$archive" --clobber

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: python
          rust-toolchain: 1.95.0
          target: ${{ matrix.target }}
          # On Linux it builds in a container with an old glibc, so that the wheel runs on most systems.
          manylinux: auto
          args: --release --locked --out dist
      - name: Attach
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" python/dist/*.whl --clobber
