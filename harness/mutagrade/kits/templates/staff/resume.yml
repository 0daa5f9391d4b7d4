# The schedule turns itself off after the last deadline. A new assignment or extension turns it on again.
name: mutagrade resume

on:
  push:
    paths: ["staff/**", "**/assignment.toml"]

permissions:
  actions: write

jobs:
  resume:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh workflow enable mutagrade-feedback.yml
