;;; Puts values into text for a screen. However large or circular one is, its text is bounded.
(define-library (foster private repl print)
  (export brief pretty say)
  (import (scheme base)
          (scheme write)
          (foster private layout)
          (only (foster private primitives) %written))
  (begin
    (define width 80)

    ;; Displays the pieces, as one line.
    (define (say . pieces)
      (let ((line (open-output-string)))
        (for-each (lambda (piece) (display piece line)) pieces)
        (newline line)
        (write-string (get-output-string line))))

    (define (brief obj)
      (%written obj width))

    ;; The text of obj, to begin at that column and take about that many lines at most.
    (define (pretty obj start most-lines)
      (lay-out obj width start most-lines))))
