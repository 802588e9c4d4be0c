;;; Parses and checks optional arguments, for users and for the rest of the library.

(define (string-parse-start+end who string arguments)
  "Three values: what follows [start end] in the list of arguments, start and end. A bad range is \
   an error in the name of who."
  (unless (string? string) (%wrong-type who "a string" string))
  (let* ((size (string-length string))
         (start (check-index who (option arguments 0 0) 0 size))
         (end (check-index who (option arguments 1 size) start size)))
    (values (options-from arguments 2) start end)))

(define (string-parse-final-start+end who string arguments)
  "Two values, start and end, from a list of arguments that has nothing after [start end]."
  (let-values (((rest start end) (string-parse-start+end who string arguments)))
    (unless (null? rest) (%wrong-type who "no argument after the end index" (car rest)))
    (values start end)))

(define-syntax let-string-start+end
  (syntax-rules ()
    "Evaluates the body with start and end bound to the string's range, from a list of arguments, \
     and with rest bound to any that follow."
    ((_ (start end) who string arguments body ...)
     (let-values (((start end) (string-parse-final-start+end who string arguments)))
       body ...))
    ((_ (start end rest) who string arguments body ...)
     (let-values (((rest start end) (string-parse-start+end who string arguments)))
       body ...))))

(define (check-substring-spec who string start end)
  "Raises an error in the name of who, unless start and end are a range of the string."
  (string-parse-start+end who string (list start end))
  (if #f #f))

(define (substring-spec-ok? string start end)
  "Whether the first argument is a string, and start and end are a range of it."
  (and (string? string)
       (exact-integer? start)
       (exact-integer? end)
       (<= 0 start end (string-length string))))

(define (options-from options index)
  (if (and (pair? options) (> index 0)) (options-from (cdr options) (- index 1)) options))

(define (option options index default)
  (let ((rest (options-from options index)))
    (if (pair? rest) (car rest) default)))

(define-syntax with-two-ranges
  (syntax-rules ()
    ((_ who ranges ((start1 end1 string1) (start2 end2 string2)) body ...)
     (let-string-start+end (start1 end1 rest) who string1 ranges
       (let-string-start+end (start2 end2) who string2 rest
         body ...)))))
