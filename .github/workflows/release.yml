name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      # The licences in python/ are links.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: scripts/package.sh
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/

  draft:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
      # Each system has made the same source archive, so one of those is enough.
      - run: gh release create "$GITHUB_REF_NAME" --draft ./*/sprague-*-* ubuntu-24.04/sprague-*[0-9].tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
