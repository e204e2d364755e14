version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nilerr
    - unconvert
    - unparam
  settings:
    forbidigo:
      forbid:
        - pattern: ^widget\.(NewButton|NewButtonWithIcon|NewCheck|NewRadioGroup|RadioGroup)$
          msg: it swallows the window's keys once it has the focus; use look.Button, look.Radio, control.Check or dialog.Check
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
