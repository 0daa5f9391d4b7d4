# Marks the students' newest commits, and pushes each result to the feedback branch of their repository.
name: mutagrade @NAME@

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
  repository_dispatch:
    types: [mutagrade-@NAME@]

permissions:
  # Rationed results are counted on a branch of this repository.
  contents: write

concurrency:
  group: mutagrade-@NAME@

jobs:
  feedback:
    runs-on: ubuntu-24.04
    timeout-minutes: 55
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
@COMPILER_STEPS@      - name: Install mutagrade
        env:
          MUTAGRADE_VISIBILITY: ${{ github.event.repository.visibility }}
        run: bash staff/@NAME@/run.sh install
      - name: Fetch earlier results
        uses: actions/cache/restore@v4
        with:
          path: staff/@NAME@/work/marks/.run/results
          key: mutagrade-@NAME@/${{ github.run_id }}
          restore-keys: mutagrade-@NAME@/
      - name: Collect
        env:
          MUTAGRADE_TOKEN: ${{ secrets.MUTAGRADE_TOKEN }}
        run: bash staff/@NAME@/run.sh collect
      - name: Grade
        run: bash staff/@NAME@/run.sh grade
      - name: Keep the results for the next run
        uses: actions/cache/save@v4
        with:
          path: staff/@NAME@/work/marks/.run/results
          key: mutagrade-@NAME@/${{ github.run_id }}
      - name: Publish
        env:
          MUTAGRADE_TOKEN: ${{ secrets.MUTAGRADE_TOKEN }}
          MUTAGRADE_LEDGER: ${{ github.server_url }}/${{ github.repository }}.git
          MUTAGRADE_LEDGER_TOKEN: ${{ github.token }}
        run: bash staff/@NAME@/run.sh publish
      - name: Keep the marks for staff
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: marks
          path: |
            staff/@NAME@/work/grade.txt
            staff/@NAME@/work/marks/grades.csv
          if-no-files-found: ignore
          retention-days: 7
