name: Build and release

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linux is built once more after its tests, against an old glibc.
          - { os: ubuntu-24.04, suites: rust package c addon, package: linux-x64 }
          - { os: windows-2025, suites: rust package addon }
          - { os: macos-15, suites: rust package addon }
          # PyPI has no current bpy for Intel Macs.
          - { os: macos-15-intel, suites: rust package }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: |
            3.13
            3.11
      - run: rustup default 1.100
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq valgrind libegl1 libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1
      # The runners have no Blender executable, and without CI set the tests go on with the bpy modules.
      - run: CI='' python scripts/test.py ${{ matrix.suites }}
      - run: python scripts/package.py ${{ matrix.package }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/mazesmith-*.zip
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: python scripts/package.py index
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip dist/index.json --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
