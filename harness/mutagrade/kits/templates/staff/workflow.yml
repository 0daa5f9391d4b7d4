# Marks the newest commits for each assignment under staff/, and pushes each result to its repository.
name: mutagrade feedback

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
  repository_dispatch:

permissions:
  # Rationed results are counted on a branch of this repository.
  contents: write
  # The schedule turns itself off after the last deadline.
  actions: write

concurrency:
  group: mutagrade-feedback

jobs:
  feedback:
    runs-on: ubuntu-24.04
    timeout-minutes: 55
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Recall the last run
        uses: actions/cache/restore@v6
        with:
          path: staff/*/work/last-run.json
          key: mutagrade-runs/${{ github.run_id }}
          restore-keys: mutagrade-runs/
      - name: Look for news
        id: news
        env:
          MUTAGRADE_TOKEN: ${{ secrets.MUTAGRADE_TOKEN }}
          MUTAGRADE_VISIBILITY: ${{ github.event.repository.visibility }}
          MUTAGRADE_EVENT: ${{ github.event_name }}
        run: bash staff/mutagrade/term.sh news
      - name: Turn the schedule off
        if: steps.news.outputs.ended == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow disable mutagrade-feedback.yml
      - if: steps.news.outputs.new == 'true'
        uses: ./staff/mutagrade
      - name: Install mutagrade
        if: steps.news.outputs.new == 'true'
        run: bash staff/mutagrade/term.sh install
      - name: Fetch earlier results
        if: steps.news.outputs.new == 'true'
        uses: actions/cache/restore@v6
        with:
          path: staff/*/work/marks/.run/results
          key: mutagrade-results/${{ github.run_id }}
          restore-keys: mutagrade-results/
      - name: Collect
        if: steps.news.outputs.new == 'true'
        env:
          MUTAGRADE_TOKEN: ${{ secrets.MUTAGRADE_TOKEN }}
        run: bash staff/mutagrade/term.sh collect
      - name: Grade
        if: steps.news.outputs.new == 'true'
        run: bash staff/mutagrade/term.sh grade
      - name: Keep the results for the next run
        if: steps.news.outputs.new == 'true'
        uses: actions/cache/save@v6
        with:
          path: staff/*/work/marks/.run/results
          key: mutagrade-results/${{ github.run_id }}
      - name: Publish
        if: steps.news.outputs.new == 'true'
        env:
          MUTAGRADE_TOKEN: ${{ secrets.MUTAGRADE_TOKEN }}
          MUTAGRADE_LEDGER: ${{ github.server_url }}/${{ github.repository }}.git
          MUTAGRADE_LEDGER_TOKEN: ${{ github.token }}
        run: bash staff/mutagrade/term.sh publish
      - name: Remember this run
        if: always() && steps.news.outputs.new == 'true'
        uses: actions/cache/save@v6
        with:
          path: staff/*/work/last-run.json
          key: mutagrade-runs/${{ github.run_id }}
      - name: Keep the marks for staff
        if: always() && steps.news.outputs.new == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: marks
          path: |
            staff/*/work/grade.txt
            staff/*/work/marks/grades.csv
          if-no-files-found: ignore
          retention-days: 7
