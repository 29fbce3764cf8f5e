version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - lll
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    lll:
      line-length: 140
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
