# `mutagrade pack --for staff` writes this file afresh each time.
name: Set up the term's languages
description: Installs Python, and the compilers that the assignments need.

runs:
  using: composite
  steps:
      - uses: actions/setup-python@v7
        with:
          python-version: "@PYTHON@"
@COMPILER_STEPS@