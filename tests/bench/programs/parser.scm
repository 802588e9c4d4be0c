;; A lexer that reads a string port, a parser by precedence climbing, and a printer, for a small
;; language of statements.
(define text
  "# Greatest common divisors, and a table of them.
   function gcd(a, b) { while (b != 0) { t = b; b = a % b; a = t; } return a; }
   function table(rows, columns) {
     i = 1;
     while (i <= rows) {
       j = 1;
       while (j <= columns) {
         if (gcd(i, j) == 1) { print(\"coprime\", i, j); } else { total = total + i * (j - 1) / 2; }
         j = j + 1;
       }
       i = i + 1;
     }
     return -total + 1024 * (rows + columns) - limit(rows * 31, 65535, \"too many rows\");
   }")

(define-record-type token (make-token kind value line) token?
  (kind token-kind)
  (value token-value)
  (line token-line))

(define keywords '("function" "while" "if" "else" "return"))
(define precedences
  '(("==" . 1) ("!=" . 1) ("<" . 2) ("<=" . 2) ("+" . 3) ("-" . 3) ("*" . 4) ("/" . 4) ("%" . 4)))

(define (tokenize port)
  (define line 1)
  (define (read-while ok?)
    (let loop ((chars '()))
      (let ((c (peek-char port)))
        (if (and (char? c) (ok? c))
            (loop (cons (read-char port) chars))
            (list->string (reverse chars))))))
  (let next ((tokens '()))
    (define (add kind value) (next (cons (make-token kind value line) tokens)))
    (let ((c (peek-char port)))
      (cond ((eof-object? c) (reverse (cons (make-token 'end #f line) tokens)))
            ((char-whitespace? c)
             (when (char=? (read-char port) #\newline) (set! line (+ line 1)))
             (next tokens))
            ((char-numeric? c) (add 'number (string->number (read-while char-numeric?))))
            ((char-alphabetic? c)
             (let ((word (read-while char-alphabetic?)))
               (if (member word keywords) (add 'mark word) (add 'name (string->symbol word)))))
            (else
             (case (read-char port)
               ((#\#) (read-while (lambda (c) (not (char=? c #\newline)))) (next tokens))
               ((#\") (let ((contents (read-while (lambda (c) (not (char=? c #\"))))))
                        (read-char port)
                        (add 'string contents)))
               ((#\= #\! #\<)
                (add 'mark (if (eqv? (peek-char port) #\=) (string c (read-char port)) (string c))))
               (else (add 'mark (string c)))))))))

;; The program's tree, or (error LINE WANTED).
(define (parse tokens)
  (call/cc
   (lambda (return)
     (define (fail wanted) (return `(error ,(token-line (car tokens)) ,wanted)))
     (define (advance!) (let ((first (car tokens))) (set! tokens (cdr tokens)) (token-value first)))
     (define (at? kind) (eq? (token-kind (car tokens)) kind))
     (define (accept mark) (and (at? 'mark) (string=? (token-value (car tokens)) mark) (advance!)))
     (define (expect mark) (or (accept mark) (fail mark)))
     (define (before mark tree) (expect mark) tree)
     (define (name) (if (at? 'name) (advance!) (fail "a name")))
     (define (separated item)
       (let loop ((items (list (item))))
         (if (accept ",") (loop (cons (item) items)) (before ")" (reverse items)))))
     (define (primary)
       (cond ((or (at? 'number) (at? 'string)) (advance!))
             ((accept "(") (before ")" (expression)))
             ((accept "-") `(negate ,(primary)))
             (else (let ((id (name))) (if (accept "(") `(call ,id ,@(separated expression)) id)))))
     (define (expression . least)
       (let climb ((left (primary)))
         (let ((entry (and (at? 'mark) (assoc (token-value (car tokens)) precedences))))
           (if (and entry (or (null? least) (> (cdr entry) (car least))))
               (let ((operator (string->symbol (advance!))))
                 (climb (list operator left (expression (cdr entry)))))
               left))))
     (define (block)
       (expect "{")
       (do ((statements '() (cons (statement) statements))) ((accept "}") `(block ,@(reverse statements)))))
     (define (statement)
       (cond ((accept "function")
              (let* ((id (name)) (parameters (begin (expect "(") (separated name))))
                `(function ,id ,parameters ,(block))))
             ((accept "while") (let ((test (primary))) `(while ,test ,(block))))
             ((accept "if")
              (let* ((test (primary)) (then (block)))
                `(if ,test ,then ,@(if (accept "else") (list (block)) '()))))
             ((accept "return") (before ";" `(return ,(expression))))
             (else (let ((left (expression)))
                     (before ";" (if (accept "=") `(assign ,left ,(expression)) left))))))
     (do ((statements '() (cons (statement) statements))) ((at? 'end) (reverse statements))))))

(define (tree->string tree)
  (let ((port (open-output-string)))
    (let show ((x tree))
      (cond ((pair? x)
             (write-char #\[ port)
             (for-each (lambda (part) (show part) (write-char #\space port)) x)
             (write-char #\] port))
            ((symbol? x) (write-string (symbol->string x) port))
            ((number? x) (write-string (number->string x) port))
            (else (write-string x port))))
    (get-output-string port)))

(define (printed-size text) (string-length (tree->string (parse (tokenize (open-input-string text))))))

(define (run)
  (do ((i 0 (+ i 1)) (total 0 (+ total (printed-size text) (printed-size "x = (1 + 2;"))))
      ((= i 1600) total)))
(define expected 876800)
