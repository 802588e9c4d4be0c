;;; SRFI 13: strings. Each name that R7RS, SRFI 69 or SRFI 152 has too is that library's binding.
;;; A parameter named `range` is the optional [start end]; `ranges` is [start1 end1 start2 end2].
(define-library (srfi 13)
  (reaches nothing)
  (export string? string-null? string-every string-any make-string string string-tabulate
          string->list list->string reverse-list->string string-join
          string-length string-ref string-copy (rename substring substring/shared) string-copy!
          string-take string-take-right string-drop string-drop-right string-pad string-pad-right
          string-trim string-trim-right string-trim-both string-set! string-fill!
          string-compare string= string<> string< string> string<= string>=
          string-compare-ci string-ci= string-ci<> string-ci< string-ci> string-ci<= string-ci>=
          string-hash string-hash-ci
          string-prefix-length string-suffix-length string-prefix? string-suffix?
          string-prefix-length-ci string-suffix-length-ci string-prefix-ci? string-suffix-ci?
          string-index string-index-right string-skip string-skip-right string-count
          string-contains string-contains-ci
          string-titlecase string-titlecase! string-upcase string-upcase!
          string-downcase string-downcase! string-reverse string-reverse!
          string-append (rename string-append string-append/shared)
          string-concatenate (rename string-concatenate string-concatenate/shared)
          string-concatenate-reverse
          (rename string-concatenate-reverse string-concatenate-reverse/shared)
          string-map string-map! string-fold string-fold-right string-unfold string-unfold-right
          string-for-each string-for-each-index xsubstring string-xcopy!
          string-replace string-tokenize string-filter (rename string-remove string-delete)
          string-parse-start+end string-parse-final-start+end let-string-start+end
          check-substring-spec substring-spec-ok?
          make-kmp-restart-vector kmp-step string-kmp-partial-search)
  (import (scheme base)
          (scheme char)
          (only (srfi 14) char-set:graphic)
          (srfi 152)
          (only (foster private primitives) %char-titlecase %wrong-type string-hash)
          (only (foster private vectors) check-index))
  (include "13/arguments.scm" "13/comparison.scm" "13/search.scm" "13/transformation.scm"))
