;;; Writes a program on lines short enough for a person to find the place of an error.
(define-library (native differential layout)
  (export write-program)
  (import (scheme base) (scheme file) (scheme write))
  (begin
    (define (size x) (if (pair? x) (+ (size (car x)) (size (cdr x))) 1))

    (define (write-form x indent port)
      (define (new-line indent) (newline port) (write-string (make-string indent #\space) port))
      (if (or (not (list? x)) (< (size x) 24))
          (write x port)
          (let ((named? (symbol? (car x))))
            (write-char #\( port)
            (write-form (car x) (+ indent 1) port)
            (do ((rest (cdr x) (cdr rest))) ((null? rest))
              (if (and named? (eq? rest (cdr x)) (< (size (car rest)) 24))
                  (write-char #\space port)
                  (new-line (+ indent (if named? 2 1))))
              (write-form (car rest) (+ indent (if named? 2 1)) port))
            (write-char #\) port))))

    (define (write-program forms file)
      (call-with-output-file file
        (lambda (port) (for-each (lambda (form) (write-form form 0 port) (newline port)) forms))))))
