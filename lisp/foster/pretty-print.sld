;;; Writes code and data in indented lines.
(define-library (foster pretty-print)
  (reaches nothing)
  (export pretty-print)
  (import (scheme base)
          (scheme case-lambda)
          (scheme write)
          (foster private layout)
          (only (foster private primitives) %wrong-type))
  (begin
    (define widest 1000)

    (define (circular? obj)
      (guard (refusal ((error-object? refusal) #t))
        (write-simple obj (open-output-string))
        #f))

    (define pretty-print
      (case-lambda
        ((obj)
         "Writes obj as write does, but in indented lines of the width, which is 80 by default, \
          and then a newline. Circular data stays on one line."
         (pretty-print obj (current-output-port)))
        ((obj port) (pretty-print obj port 80))
        ((obj port width)
         (unless (and (output-port? port) (textual-port? port))
           (%wrong-type 'pretty-print "a textual output port" port))
         (unless (and (exact-integer? width) (<= 1 width widest))
           (%wrong-type 'pretty-print "a width from 1 to 1000" width))
         (if (circular? obj)
             (write obj port)
             (write-string (lay-out obj width 0 #f) port))
         (newline port))))))
