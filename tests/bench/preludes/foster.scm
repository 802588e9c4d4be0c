;; What the programs use beyond R7RS-small, for Foster.
(import (scheme base) (scheme char) (scheme complex) (scheme cxr) (scheme inexact)
        (scheme process-context) (scheme time) (scheme write) (srfi 69))
