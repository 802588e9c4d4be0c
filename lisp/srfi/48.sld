;;; SRFI 48, format strings. The whole text is made first, so that an error writes nothing, and
;;; threads that share a port do not interleave.
(define-library (srfi 48)
  (reaches nothing)
  (export format)
  (import (scheme base)
          (scheme complex)
          (scheme inexact)
          (scheme write)
          (foster pretty-print)
          (only (foster private primitives) %fresh-line %join-pieces %wrong-type))
  (include "48/fixed.scm")
  (begin
    (define help
      "(format [port] template obj ...)  The port may be #t for the current one, or #f for a string.\n\
       The text is Unicode, and a directive's letter may be in either case.\n\
       ~a     an object, as by display\n\
       ~s     an object, as by write\n\
       ~w     an object, as by write-shared\n\
       ~y     an object, as by pretty-print\n\
       ~c     a character\n\
       ~d     a number in decimal\n\
       ~x     a number in hexadecimal\n\
       ~o     a number in octal\n\
       ~b     a number in binary\n\
       ~w,dF  a number or a string in w columns, with d digits after the point\n\
       ~?     a template, and then the list of its objects\n\
       ~k     the same as ~?\n\
       ~%     a newline\n\
       ~&     a newline, unless one has just been written\n\
       ~t     a tab\n\
       ~_     a space\n\
       ~~     a tilde\n\
       ~h     this text\n")

    (define (printed print obj)
      (let ((port (open-output-string)))
        (print obj port)
        (get-output-string port)))

    (define (in-radix obj radix)
      (unless (number? obj) (%wrong-type 'format "a number for ~d, ~x, ~o or ~b" obj))
      (number->string obj radix))

    ;; The text of a directive that takes no object, or #f.
    (define (constant-text letter)
      (case letter
        ((#\%) "\n")
        ((#\~) "~")
        ((#\t #\T) "\t")
        ((#\_) " ")
        ((#\h #\H) help)
        (else #f)))

    ;; The procedure that makes the text of a directive's one object, or #f.
    (define (converter letter)
      (case letter
        ((#\a #\A) (lambda (obj) (if (string? obj) obj (printed display obj))))
        ((#\s #\S) (lambda (obj) (printed write obj)))
        ((#\w #\W) (lambda (obj) (printed write-shared obj)))
        ((#\y #\Y) (lambda (obj) (printed pretty-print obj)))
        ((#\d #\D) (lambda (obj) (in-radix obj 10)))
        ((#\x #\X) (lambda (obj) (in-radix obj 16)))
        ((#\o #\O) (lambda (obj) (in-radix obj 8)))
        ((#\b #\B) (lambda (obj) (in-radix obj 2)))
        ((#\c #\C)
         (lambda (obj) (if (char? obj) (string obj) (%wrong-type 'format "a character for ~c" obj))))
        (else #f)))

    (define (index-where test? text start)
      (if (and (< start (string-length text)) (not (test? (string-ref text start))))
          (index-where test? text (+ start 1))
          start))

    ;; The number that begins at start, or #f; and the index after it.
    (define (read-count template start)
      (let ((end (index-where (lambda (c) (not (char<=? #\0 c #\9))) template start)))
        (values (string->number (substring template start end)) end)))

    ;; The converter for a ~w,dF that goes on from start, or #f; and the index after it.
    (define (read-fixed template start)
      (define (at? index letters)
        (and (< index (string-length template)) (memv (string-ref template index) letters)))
      (let*-values (((width comma) (read-count template start))
                    ((digits end) (if (at? comma '(#\,))
                                      (read-count template (+ comma 1))
                                      (values #f comma))))
        (values (and (at? end '(#\f #\F)) (lambda (obj) (fixed obj (or width 0) digits)))
                (+ end 1))))

    ;; The text so far is a list of pieces, latest first. None is empty, and the earliest may be
    ;; the symbol fresh-line, for a ~& whose effect depends on the port.
    (define (add piece pieces)
      (if (string=? piece "") pieces (cons piece pieces)))

    (define (add-fresh-line pieces)
      (cond ((null? pieces) '(fresh-line))
            ((symbol? (car pieces)) pieces)
            ((char=? (string-ref (car pieces) (- (string-length (car pieces)) 1)) #\newline) pieces)
            (else (cons "\n" pieces))))

    (define (add-formatted template objects pieces)
      (define (first-of objects)
        (if (pair? objects) (car objects) (error 'format "too few objects for the template" template)))
      (define (go-on start objects pieces)
        (let* ((tilde (index-where (lambda (c) (char=? c #\~)) template start))
               (pieces (add (substring template start tilde) pieces)))
          (cond ((< (+ tilde 1) (string-length template)) (directive (+ tilde 1) objects pieces))
                ((< tilde (string-length template))
                 (error 'format "expected a directive after the last ~ of" template))
                ((null? objects) pieces)
                (else (error 'format "too many objects for the template" template)))))
      (define (directive at objects pieces)
        (define (convert converter end)
          (let ((text (converter (first-of objects))))
            (go-on end (cdr objects) (add text pieces))))
        (let ((letter (string-ref template at)))
          (cond ((constant-text letter) => (lambda (text) (go-on (+ at 1) objects (cons text pieces))))
                ((converter letter) => (lambda (converter) (convert converter (+ at 1))))
                ((char=? letter #\&) (go-on (+ at 1) objects (add-fresh-line pieces)))
                ((memv letter '(#\? #\k #\K))
                 (let* ((inner (first-of objects))
                        (pieces (add-formatted inner (first-of (cdr objects)) pieces)))
                   (go-on (+ at 1) (cddr objects) pieces)))
                (else
                 (let-values (((converter end) (read-fixed template at)))
                   (unless converter
                     (error 'format "unknown directive"
                            (substring template (- at 1) (min end (string-length template)))))
                   (convert converter end))))))
      (unless (string? template) (%wrong-type 'format "a template string" template))
      (unless (list? objects) (%wrong-type 'format "a list of objects for ~?" objects))
      (go-on 0 objects pieces))

    (define (joined pieces)
      (%join-pieces (map (lambda (piece) (if (symbol? piece) #\newline piece)) pieces)))

    (define (format-to port template objects)
      (let ((pieces (reverse (add-formatted template objects '()))))
        (cond ((not port) (joined pieces))
              ((and (pair? pieces) (symbol? (car pieces)))
               (%fresh-line port)
               (write-string (joined (cdr pieces)) port))
              (else (write-string (joined pieces) port)))))

    (define (format first . rest)
      "(format [port] template obj ...)\n\
       The template, with the objects in place of its directives, which (format \"~h\") lists. It \
       is written to the port, or to the current one for #t. With #f or no port, it is returned."
      (cond ((string? first) (format-to #f first rest))
            ((not (or (boolean? first) (and (output-port? first) (textual-port? first))))
             (%wrong-type 'format "a template, a textual output port, #t or #f" first))
            ((null? rest) (error 'format "expected a template after" first))
            (else (format-to (if (eq? first #t) (current-output-port) first) (car rest) (cdr rest)))))))
