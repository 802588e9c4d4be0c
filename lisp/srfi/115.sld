;;; SRFI 115: regular expressions, written as SREs. The compiler and the matchers are in
;;; runtime/regex/. A parameter named `re` is a regexp or an SRE, and `range` is [start end].
(define-library (srfi 115)
  (reaches nothing)
  (export char-set->sre regexp regexp->sre regexp-extract regexp-fold regexp-match->list
          regexp-match-count regexp-match-submatch regexp-match-submatch-end
          regexp-match-submatch-start regexp-match? regexp-matches regexp-matches?
          regexp-partition regexp-replace regexp-replace-all regexp-search regexp-split regexp? rx
          valid-sre?)
  (import (scheme base)
          (only (srfi 14) char-set-fold char-set:empty char-set?)
          (only (foster private primitives) %compile-sre %run-regexp %string-end
                %wrong-type dead-object? error-object-kind))
  (include "115/regexps.scm" "115/matches.scm" "115/searches.scm"))
