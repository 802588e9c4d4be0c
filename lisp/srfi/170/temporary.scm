;;; Temporary files. Nobody can foresee their names, and they are made only where nothing is yet.

;; Sandboxes share the parameter's value, so it must be immutable, as a symbol's name is.
(define temp-file-prefix
  (make-parameter (string-append (%file-call 'temp-file-prefix) "/" (number->string (pid)))
                  (lambda (prefix)
                    (symbol->string (string->symbol (checked-path 'temp-file-prefix prefix))))))

(define most-attempts 100)

;; The suffix has 60 random bits, in one case since some file systems ignore it. A dot sets it off
;; from a word, but would hide the file if the prefix were only a folder.
(define (random-name prefix generator)
  (let* ((size (string-length prefix))
         (last (and (> size 0) (string-ref prefix (- size 1))))
         (digits (number->string (+ (expt 2 60) (%generator-integer generator (expt 2 60))) 16)))
    (string-append prefix
                   (if (and last (or (char-alphabetic? last) (char-numeric? last))) "." "")
                   (string-copy digits 1))))

(define (try-names who maker prefix)
  (checked-path who prefix)
  (let ((generator (%make-generator)))
    (%generator-randomize! generator)
    (let try ((attempts 1))
      (let* ((last? (= attempts most-attempts))
             (name (random-name prefix generator))
             (results (guard (failure ((and (not last?) (eq? (name-of-error failure) 'EEXIST))
                                       '(#f)))
                        (call-with-values (lambda () (maker name)) list))))
        (cond ((null? results) (error who "expected a value from the maker, got none:" maker))
              ((car results) (apply values results))
              (last? (error who "the maker refused every name with the prefix" prefix))
              (else (try (+ attempts 1))))))))

(define call-with-temporary-filename
  (case-lambda
    ((maker)
     "Calls maker on new names that begin with the prefix, temp-file-prefix by default, until it \
      neither returns #f nor raises EEXIST. Returns its values."
     (call-with-temporary-filename maker (temp-file-prefix)))
    ((maker prefix)
     (unless (procedure? maker) (%wrong-type 'call-with-temporary-filename "a procedure" maker))
     (try-names 'call-with-temporary-filename maker prefix))))

(define create-temp-file
  (case-lambda
    (()
     "Makes a new, empty file that only its owner may use, and returns its name. That begins with \
      the prefix, temp-file-prefix by default."
     (create-temp-file (temp-file-prefix)))
    ((prefix)
     (try-names 'create-temp-file
                (lambda (name)
                  (close-port (%open-file 'create-temp-file name (traits-of binary-output)
                                          (+ open/create open/exclusive) #o600
                                          (buffering-of buffer-block)))
                  name)
                prefix))))

;; The system call that tells the mask also sets it, which other threads would notice. So this sees
;; what the mask does to a new folder.
(define (umask)
  "The permission bits that new files are denied. It makes a temporary folder to find out."
  (let* ((folder (call-with-temporary-filename (lambda (name) (create-directory name #o777) name)))
         (mode (file-info:mode (file-info folder #f))))
    (delete-directory folder)
    (- #o777 (bitwise-and mode #o777))))
