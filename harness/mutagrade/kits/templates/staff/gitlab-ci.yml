# Marks the students' newest commits, and pushes each result to the feedback branch of their repository.

mutagrade-@NAME@:
  image: python:3.12-@DEBIAN@
  timeout: 55 minutes
  resource_group: mutagrade-@NAME@
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(schedule|trigger|web|api)$/
  variables:
    MUTAGRADE_VISIBILITY: $CI_PROJECT_VISIBILITY
    # Rationed results are counted on a branch of this project.
    MUTAGRADE_LEDGER: $CI_PROJECT_URL.git
  cache:
    key: mutagrade-@NAME@
    when: always
    paths:
      - staff/@NAME@/work/marks/.run/results
  script:
    - bash staff/@NAME@/run.sh install
    - bash staff/@NAME@/run.sh collect
    - bash staff/@NAME@/run.sh grade
    - bash staff/@NAME@/run.sh publish
  artifacts:
    when: always
    access: developer
    expire_in: 7 days
    paths:
      - staff/@NAME@/work/grade.txt
      - staff/@NAME@/work/marks/grades.csv
