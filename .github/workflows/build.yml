# Tests on each system, and builds binaries, so that a porter needs no Rust.
# A tag such as v0.2.0 publishes them as a release.
name: build
on: [push, pull_request]
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-22.04 # The oldest, since a binary needs the C library that it was built on.
            target: x86_64-unknown-linux-gnu
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            flags: -C target-feature=+crt-static
            ending: .exe
          - os: macos-latest
            target: aarch64-apple-darwin
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/m2parity${{ matrix.ending }}
      ASSET: m2parity-${{ matrix.target }}${{ matrix.ending }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo test --locked
      - run: cargo build --locked --release --target "$TARGET"
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - name: Check the binary on its built-in suite
        run: cp "$BINARY" "$ASSET" && cd "$RUNNER_TEMP" && "$OLDPWD/$ASSET" check
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ${{ env.ASSET }}
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." m2parity-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
