;;; The macros that are derived from stream-cons and stream-lambda.

(define-syntax define-stream
  (syntax-rules ()
    "Defines a procedure as by stream-lambda."
    ((_ (name . formals) body more ...) (define name (stream-lambda formals body more ...)))))

(define-syntax stream
  (syntax-rules ()
    "A stream of the elements, each of which is evaluated when it is first needed."
    ((_) stream-null)
    ((_ element more ...) (stream-cons element (stream more ...)))))

(define-syntax stream-let
  (syntax-rules ()
    "A named let whose procedure is made by stream-lambda."
    ((_ tag ((variable init) ...) body more ...)
     ((letrec ((tag (stream-lambda (variable ...) body more ...))) tag) init ...))))

;; `in` and `is` are bound nowhere, so no import can hide them or rename them.
(define-syntax comprehend
  (syntax-rules (in is)
    ((_ element rest) (stream-cons element rest))
    ((_ element rest (variable in source) clause ...)
     (stream-let next ((items source))
       (if (stream-null? items)
           rest
           (let ((variable (stream-car items)))
             (comprehend element (next (stream-cdr items)) clause ...)))))
    ((_ element rest (variable is value) clause ...)
     (let ((variable value)) (comprehend element rest clause ...)))
    ((_ element rest test clause ...)
     (if test (comprehend element rest clause ...) rest))))

(define-syntax stream-of
  (syntax-rules ()
    "A stream of the element's values. The clauses nest, and each is (variable in stream), \
     (variable is expression) or a test."
    ((_ element clause ...) (comprehend element stream-null clause ...))))

;; (bind pattern value body) binds an identifier, but evaluates nothing for an underscore. That is
;; known by its spelling too, since a program need not import R7RS's.
(define-syntax bind
  (er-macro-transformer
   (lambda (form rename compare)
     (let ((pattern (list-ref form 1)) (value (list-ref form 2)) (body (list-ref form 3)))
       (cond ((not (identifier? pattern))
              (list (rename 'syntax-error) "stream-match: expected an identifier, got" pattern))
             ((or (eq? (identifier->symbol pattern) '_) (compare pattern (rename '_))) body)
             (else (list (rename 'let) (list (list pattern value)) body)))))))

;; Checks the stream's shape first, so that a pattern which does not match forces no element.
(define-syntax match-pattern
  (syntax-rules ()
    ((_ items () (binding ...) success failure)
     (if (stream-null? items) (bind-all (binding ...) success) failure))
    ((_ items (first . more) (binding ...) success failure)
     (if (stream-pair? items)
         (let ((rest (stream-cdr items)))
           (match-pattern rest more (binding ... (first (stream-car items))) success failure))
         failure))
    ((_ items whole (binding ...) success failure)
     (bind-all (binding ... (whole items)) success))))

(define-syntax bind-all
  (syntax-rules ()
    ((_ () body) body)
    ((_ ((pattern value) . more) body) (bind pattern value (bind-all more body)))))

(define-syntax match-clauses
  (syntax-rules ()
    ((_ items) (%wrong-type 'stream-match "a stream that matches a pattern" items))
    ((_ items (pattern result) clause ...)
     (let ((fail (lambda () (match-clauses items clause ...))))
       (match-pattern items pattern () result (fail))))
    ((_ items (pattern fender result) clause ...)
     (let ((fail (lambda () (match-clauses items clause ...))))
       (match-pattern items pattern () (if fender result (fail)) (fail))))
    ((_ items other clause ...)
     (syntax-error "stream-match: expected (pattern [fender] expression), got" other))))

(define-syntax stream-match
  (syntax-rules ()
    "Evaluates the first clause, (pattern [fender] expression), whose pattern fits the stream and \
     whose fender is true. A pattern is like a lambda's formals, and _ in it binds nothing."
    ((_ expression clause ...)
     (let ((items expression))
       (if (stream? items)
           (match-clauses items clause ...)
           (%wrong-type 'stream-match "a stream" items))))))
