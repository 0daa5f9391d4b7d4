# Marks the newest commits for each assignment under staff/, and pushes each result to its repository.
# `mutagrade pack --for staff` writes this file afresh. Override its keys in your own .gitlab-ci.yml.

mutagrade-feedback:
  image: python:@PYTHON@-trixie
  timeout: 55 minutes
  resource_group: mutagrade-feedback
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(schedule|trigger|web|api)$/
  variables:
    MUTAGRADE_VISIBILITY: $CI_PROJECT_VISIBILITY
    MUTAGRADE_EVENT: $CI_PIPELINE_SOURCE
    # Rationed results are counted on a branch of this project.
    MUTAGRADE_LEDGER: $CI_PROJECT_URL.git
  cache:
    key: mutagrade-feedback
    when: always
    paths:
      - staff/*/work/last-run.json
      - staff/*/work/marks/.run/results
  script:
    - bash staff/mutagrade/term.sh news
    - bash staff/mutagrade/term.sh install
    - bash staff/mutagrade/term.sh collect
    - bash staff/mutagrade/term.sh grade
    - bash staff/mutagrade/term.sh publish
  artifacts:
    when: always
    access: developer
    expire_in: 7 days
    paths:
      - staff/*/work/grade.txt
      - staff/*/work/marks/grades.csv
