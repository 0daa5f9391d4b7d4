name: mutagrade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: mutagrade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "@PYTHON@"
@COMPILER_STEPS@      - name: Install mutagrade
        env:
          MUTAGRADE_SOURCE: @SOURCE@
          MUTAGRADE_PACKAGES: @PACKAGES@
          MUTAGRADE_LIBRARIES: @LIBRARIES@
        run: |
          : "${MUTAGRADE_SOURCE:=$(compgen -G '.mutagrade/mutagrade-*.whl' | sort -V | tail -n 1)}"
          : "${MUTAGRADE_SOURCE:?is not set, and .mutagrade/ holds no wheel. Restore it from your kit.}"
          read -ra packages <<< "$MUTAGRADE_PACKAGES"
          read -ra libraries <<< "$MUTAGRADE_LIBRARIES"
          if ! dpkg --status "${packages[@]}" > /dev/null 2>&1; then
            sudo apt-get update -qq
            sudo apt-get install -qq --no-install-recommends "${packages[@]}" > /dev/null
          fi
          python -P -m pip install --quiet "$MUTAGRADE_SOURCE" "${libraries[@]}"
      - name: Check the work
        run: mutagrade check
