;; Prints the Scheme reference, in Markdown, from the docstrings of the built-in libraries.
(import (scheme base) (scheme eval) (scheme write) (srfi 1) (srfi 69) (srfi 132)
        (srfi 152) (foster repl))

(define (say . pieces)
  (for-each display pieces)
  (newline))

(define (title library)
  (let ((port (open-output-string)))
    (write library port)
    (get-output-string port)))

(define (link library)
  (string-append "[`" (title library) "`](#"
                 (string-map (lambda (c) (if (char=? c #\space) #\- c))
                             (string-remove (lambda (c) (memv c '(#\( #\)))) (title library)))
                 ")"))

(define (escaped text)
  (string-concatenate (map (lambda (c) (if (memv c (string->list "\\`*_<[")) (string #\\ c) (string c)))
                           (string->list text))))

(define (code text)
  (string-append "`" text "`"))

;; The standard's come first, then the SRFIs by number, then Foster's own.
(define (before? a b)
  (define (rank library) (list-index (lambda (each) (eq? each (car library))) '(scheme srfi foster)))
  (cond ((not (= (rank a) (rank b))) (< (rank a) (rank b)))
        ((number? (cadr a)) (< (cadr a) (cadr b)))
        (else (string<? (title a) (title b)))))

(define libraries (list-sort before? (built-in-libraries)))

(define (fact key facts)
  (cdr (assq key facts)))

;; For each library, the list of it and the facts of its exports.
(define contents
  (map (lambda (library)
         (let ((inside (environment library)))
           (cons library (map (lambda (name) (describe-binding name inside)) (library-exports library)))))
       libraries))

;; Two libraries may mean different things by one name.
(define (identity facts)
  (map (lambda (key) (fact key facts)) '(name signatures documentation)))

;; Where each thing is described: in the library that the REPL names for it, or else in the first.
(define homes (make-hash-table))

(for-each (lambda (entry)
            (for-each (lambda (facts)
                        (when (or (equal? (fact 'library facts) (title (car entry)))
                                  (not (hash-table-exists? homes (identity facts))))
                          (hash-table-set! homes (identity facts) (car entry))))
                      (cdr entry)))
          contents)

(define (described-in home exports)
  (filter (lambda (facts) (equal? (hash-table-ref homes (identity facts)) home)) exports))

(define (print-entry facts)
  (say "- "
       (string-join (map code (if (null? (fact 'signatures facts))
                                  (list (fact 'name facts))
                                  (fact 'signatures facts)))
                    ", ")
       (if (eq? (fact 'kind facts) 'syntax) " (syntax)" "")
       (if (fact 'light facts) " (light)" "")
       ": " (escaped (string-join (string-split (fact 'documentation facts) "\n")))))

(define (print-library library . exports)
  (say "\n## " (title library))
  (say "\nOutside a [sandbox](sandboxes.md#imports), it reaches: " (library-reach library) ".")
  (for-each (lambda (other)
              (let ((shared (if (equal? other library) '() (described-in other exports))))
                (unless (null? shared)
                  (say "\nAs in " (link other) ": "
                       (string-join (map (lambda (facts) (code (fact 'name facts))) shared) ", ")
                       "."))))
            libraries)
  (let ((own (described-in library exports)))
    (unless (null? own) (newline))
    (for-each print-entry own)))

(say "# Scheme reference\n")
(say "Each export of each built-in library, from its docstring. An operand in square brackets is")
(say "optional. In the [REPL](repl.md), `,describe` shows the same.\n")
(say "A procedure marked *light* is written in C, and [runs on during a collection](latency.md). So")
(say "does one that is written in Scheme, as far as what it calls is light.\n")
(say (string-join (map link libraries) ",\n") ".")
(for-each (lambda (entry) (apply print-library entry)) contents)
