;;; Regexps, and their conversion from and to SREs.

;; An image leaves the program behind, as a dead object, and keeps the SRE. The names are a list of
;; (name . number) for the named submatches, in order.
(define-record-type <regexp>
  (make-regexp sre names program)
  regexp?
  (sre regexp-sre set-regexp-sre!)
  (names regexp-names)
  (program stored-program store-program!))

(define (regexp-program self)
  (when (dead-object? (stored-program self))
    (store-program! self (car (%compile-sre (regexp-sre self) char-set:empty))))
  (stored-program self))

;; A macro, so that an error in the SRE names the procedure that the user called.
(define-syntax as-regexp
  (syntax-rules ()
    ((_ expression)
     (let ((re expression))
       (if (regexp? re)
           re
           (let ((compiled (%compile-sre re char-set:empty)))
             (make-regexp re (cdr compiled) (car compiled))))))))

(define (ignores-case? flags)
  (for-each (lambda (flag)
              (unless (memq flag '(i ci case-insensitive))
                (%wrong-type 'regexp "the flag i, ci or case-insensitive" flag)))
            flags)
  (pair? flags))

;; For an SRE that has been compiled, and so is neither circular nor huge.
(define (copy-sre sre)
  (cond ((list? sre) (map copy-sre sre))
        ((string? sre) (string-copy sre))
        (else sre)))

(define (regexp re . flags)
  "The regexp that an SRE compiles to, or re itself if it is one. The flag i, ci or
case-insensitive, alone or in a list, wraps it in w/nocase."
  (let* ((flags (apply append (map (lambda (flag) (if (list? flag) flag (list flag))) flags)))
         (given (if (ignores-case? flags)
                    (list 'w/nocase (if (regexp? re) (regexp-sre re) re))
                    re))
         (made (as-regexp given)))
    (unless (eq? made given) (set-regexp-sre! made (copy-sre given)))
    made))

(define-syntax rx
  (syntax-rules ()
    "The regexp for the sequence of the SREs, which are quasiquoted."
    ((_ sre ...) (regexp (quasiquote (: sre ...))))))

(define (regexp->sre re)
  "The SRE that the regexp was compiled from."
  (copy-sre (regexp-sre (as-regexp re))))

(define (valid-sre? obj)
  "Whether regexp would accept the object."
  (guard (problem ((and (error-object? problem) (memq (error-object-kind problem) '(type limit)))
                   #f))
    (regexp? (as-regexp obj))))

(define (char-set->sre set)
  "An SRE for the SRFI 14 set that has only ranges of characters, and so can be written."
  ;; The ends are each range's last and first characters, from the highest range down.
  (define (add char ends)
    (if (and (pair? ends) (= (char->integer char) (+ (char->integer (car ends)) 1)))
        (cons char (cdr ends))
        (cons char (cons char ends))))
  (unless (char-set? set) (%wrong-type 'char-set->sre "a set of characters" set))
  (list '/ (list->string (reverse (char-set-fold add '() set)))))
