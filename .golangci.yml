version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - unconvert
    - unparam
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
