;;; SRFI 180, JSON.
(import (scheme base) (scheme file) (scheme process-context) (srfi 27) (srfi 180)
        (only (foster threads) with-deadline error-object-kind) (support tap))

(define (characters-of text)
  (let ((port (open-input-string text)))
    (lambda () (read-char port))))

(define (generated generator)
  (let ((item (generator)))
    (if (eof-object? item) '() (cons item (generated generator)))))

(define (parse text) (json-read (open-input-string text)))

(define (output-of proc)
  (let ((port (open-output-string)))
    (proc port)
    (get-output-string port)))

(define (unparse value) (output-of (lambda (port) (json-write value port))))

(define-syntax reason
  (syntax-rules ()
    ((_ expression) (guard (e ((json-error? e) (json-error-reason e))) expression))))

(define (test-table check . rows)
  (unless (null? rows)
    (check (car rows) (cadr rows))
    (apply test-table check (cddr rows))))

;;; Reading

(test-table
 (lambda (text value)
   (test text (list value value) (list (parse text) (json-read (characters-of text)))))
 "null" 'null    "true" #t    " false\n" #f    "[]" #()    "{ }" '()    "\"\"" ""
 "\xfeff;\r\n{\"a\"\t: [1 ,{\"b\":null}],\r\n\"\":{},\"a\":2}"
 '((a . #(1 ((b . null)))) (||) (a . 2))
 "\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000\\u00e9\x7f;\"" "\"\\/\b\xc;\n\r\t\x0;\xe9;\x7f;"
 "\"\\ud834\\uDD1E\x1d11e;\"" "\x1d11e;\x1d11e;"
 "[\"null\",\"array-end\"]" #("null" "array-end")
 "[0,-0,-0.0,-12,1.5,1E2,1e+2,25e-1,0e999999999]" #(0 0 -0.0 -12 1.5 100.0 100.0 2.5 0.0)
 "[1e400,-1e999999999]" #(+inf.0 -inf.0)
 "-123456789012345678901234567890" -123456789012345678901234567890
 "9007199254740993.000000000000000000001" 9007199254740994.0
 "[5e-324,1e-400,-1e-99999999999999999999999]" #(5e-324 0.0 -0.0)
 " \n" (eof-object))

(test-table
 (lambda (text wanted)
   (test text wanted (reason (json-read (characters-of text)))))
 "[1,\r\n 2,\r 3,\n ]" "line 4, column 2: expected a value, got ']'"
 "\xfeff;[1 2]" "line 1, column 4: expected ',' or ']', got '2'"
 "[1}" "line 1, column 3: expected ',' or ']', got '}'"
 "{\"a\":1" "line 1, column 7: expected ',' or '}', got the end of the input"
 "{\"a\" 1}" "line 1, column 6: expected ':', got '1'"
 "{a:1}" "line 1, column 2: expected a string as a key, or '}', got 'a'"
 "{\"a\":1,}" "line 1, column 8: expected a string as a key, got '}'"
 "[nul]" "line 1, column 5: expected the rest of null, got ']'"
 "01" "line 1, column 2: expected white space or the end of the input, got '1'"
 "[1.]" "line 1, column 4: expected a digit, got ']'"
 "\"a\nb\""
 "line 1, column 3: expected '\"', or an escape for a control character, got #\\newline"
 "\"a\\ud800b\""
 "line 1, column 3: expected a character or a surrogate pair, got the lone surrogate \\ud800")

(for-each (lambda (text)
            (test-assert (list 'refuses text) (guard (e (#t (json-error? e))) (parse text) #f)))
          '("]" "[," "[" "{" "+1" ".5" "-" "1e" "1e+" "0x1" "1/2" "NaN" "-Infinity" "truex" "1]"
            "'a'" "\"a" "\"\\" "\"\\x\"" "\"\\u12\"" "\"\\udc00\"" "\"\\ud800\\u0041\"" "\x0;"
            "[\xc;]" "[\xfeff;]" "/**/1" "\x661;"))

(let ((port (open-input-string "[1]] 2 true\n{}\n 3 x")))
  (test "a port keeps all that follows the value" '(#(1) #\] 2 #\space #t () 3)
        (let* ((a (json-read port)) (b (read-char port)) (c (json-read port)) (d (read-char port))
               (e (json-read port)) (f (json-read port)))
          (list a b c d e f (json-read port))))
  (test "a later text's error counts from the port's start"
        "line 3, column 4 of <string>: expected a value, got 'x'" (reason (json-read port))))

(test "the current port is the default" #(1)
      (parameterize ((current-input-port (open-input-string "[1]"))) (json-read)))
(test-error "a source's type is checked" "json-read: expected an open textual" (json-read "1"))

(define (parse-bytes . bytes)
  (let ((path (string-append (get-environment-variable "TEST_TMPDIR") "/bytes.json")))
    (call-with-port (open-binary-output-file path)
      (lambda (port) (write-bytevector (apply bytevector bytes) port)))
    (call-with-input-file path json-read)))

(test "a file's byte-order mark is skipped" 7 (parse-bytes #xef #xbb #xbf #x37))
(test-error "bad UTF-8 in a string" "got the byte #xE9, which is not" (parse-bytes 34 #xe9 34))
(test-assert "bad UTF-8 after a number" (string? (reason (parse-bytes #x37 #xff))))

(test "other errors are not JSON's" '(#f #f #f)
      (map (lambda (thunk) (guard (e (#t (json-error? e))) (thunk)))
           (list (lambda () (raise 'json)) (lambda () (error 'json "x")) (lambda () (car 1)))))
(test "a JSON error is an error object" '(#t #t)
      (guard (e (#t (list (error-object? e) (read-error? e)))) (parse "x")))
(test '(#t #f #f) (map json-null? '(null () #f)))

;;; Limits

(test-assert "the default depth is refused with no more reading"
             (equal? (reason (json-read (lambda () #\[)))
                     "line 1, column 10001: expected at most 10000 levels of nesting, got more"))
(parameterize ((json-nesting-depth-limit 2))
  (test "the depth may reach its limit" #(#() #()) (parse "[[],[]]"))
  (test-error "but not pass it" "at most 2 levels" (parse "[{\"a\":[]}]"))
  (test "a low limit does not bind the writer" "[[[]]]" (unparse #(#(#())))))
(parameterize ((json-number-of-character-limit 4))
  (test "the length may reach its limit" '(1234 1234)
        (list (parse "1234 ") (json-read (characters-of "1234 "))))
  (test-error "but not pass it" "at most 4 characters" (parse "\"abc\""))
  (test "each line has the limit anew" '(111 222 333)
        (generated (json-lines-read (open-input-string "111\n222\n333"))))
  (test-error "a sequence does not hide the limit" "at most 4 characters"
              ((json-sequence-read (open-input-string "\x1e;[1,2]\n")))))
(test-error "a limit is a number" "expected a real"
            (parameterize ((json-nesting-depth-limit #f)) 1))
(test "a deadline ends an endless text" 'timed-out
      (guard (e (#t (error-object-kind e)))
        (with-deadline .01 (lambda () (json-read (lambda () #\space))))))

;;; Streams

(define (events text) (generated (json-generator (open-input-string text))))

(test '(42) (events "42 101 1337"))
(test '(array-start 42 array-end) (events "[42] 101 1337"))
(test '(object-start "a" array-start null #f array-end object-end) (events "{\"a\":[null,false]}"))
(test '() (events ""))
(let ((next (json-generator (characters-of "x"))))
  (reason (next))
  (test-error "a generator that has failed goes no further" "after an error" (next)))

(test "json-fold gives each structure its own seed"
      '((object (array 2 1 in "a" in top) "a" in top) top)
      (json-fold cons
                 (lambda (seed) (cons 'in seed)) (lambda (seed) (cons 'array seed))
                 (lambda (seed) (cons 'in seed)) (lambda (seed) (cons 'object seed))
                 '(top) (open-input-string "{\"a\":[1,2]} 3")))

(test '(((a . 1)) 2 #(3)) (generated (json-lines-read (characters-of "{\"a\":1}\r\n2\r\n\n[3]"))))
(let ((next (json-lines-read (characters-of "[1,,2]\n3\n"))))
  (test "lines go on after a bad one" '(#t 3)
        (let ((a (reason (next)))) (list (string? a) (next)))))
(test "a sequence drops what is malformed or cut short" '(#(1) 2 "b")
      (generated (json-sequence-read
                  (open-input-string
                   "\x1e;[1]\n\x1e;\x1e;{\"a\x1e;2\n\x1e;3\x1e;[x]\n\x1e;\"b\"\x1e;4"))))
(test-error "but not what is no record" "expected a value"
            ((json-sequence-read (characters-of "x"))))

;;; Writing

(test-table
 (lambda (value text) (test text text (unparse value)))
 '((a . #(1 -2.5 1e21 -0.0 #t #f null)) (|b"| (c)))
 "{\"a\":[1,-2.5,1e21,-0.0,true,false,null],\"b\\\"\":{\"c\":{}}}"
 "\"\\/\b\xc;\n\r\t\x0;\x1f;\xe9;" "\"\\\"\\\\/\\b\\f\\n\\r\\t\\u0000\\u001f\xe9;\""
 (let ((shared (vector 1))) (vector shared (vector shared))) "[[1],[[1]]]")

(define (nested depth inner)
  (if (zero? depth) inner (nested (- depth 1) (vector inner))))

(let ((ring (list '(a . 1))) (knot (vector 0)))
  (set-cdr! ring ring)
  (vector-set! knot 0 (nested 5 knot))
  (for-each (lambda (bad)
              (test (list 'refuses bad 'and 'writes 'nothing) "refused"
                    (output-of (lambda (port)
                                 (guard (e ((json-error? e) (write-string "refused" port)))
                                   (json-write (vector 1 bad) port))))))
            (list +nan.0 +inf.0 -inf.0 1/2 +i 'other #\a (eof-object) '(1) '(("a" . 1))
                  '((a . 1) . 2) ring))
  (test-error "a cycle is found with no limit" "no cycle"
              (parameterize ((json-nesting-depth-limit +inf.0)) (unparse knot))))
(test "expected at most 10000 levels of nesting, got 10001" (reason (unparse (nested 10001 0))))
(test "an accumulator gets characters" "[\"a\"]"
      (output-of (lambda (port) (json-write #("a") (lambda (c) (write-char c port))))))

(define (accumulated events)
  (output-of (lambda (port) (for-each (json-accumulator port) events))))

(for-each (lambda (events)
            (test-assert (list 'refuses events)
                         (guard (e (#t (json-error? e))) (accumulated events) #f)))
          `((array-end) (array-start object-end) (object-start 1) (object-start key)
            (object-start "a" object-end) (1 2) (#(1)) (+nan.0) (array-start ,(eof-object))))
(test "the end is passed on to an accumulator" 'result
      (let ((accept (json-accumulator (lambda (c) (and (eof-object? c) 'result)))))
        (accept 1)
        (accept (eof-object))))

;;; Round trips, from the default source's fixed seed

(define (some make)
  (do ((n (random-integer 4) (- n 1)) (items '() (cons (make) items))) ((zero? n) items)))

(define (random-text)
  (list->string (some (lambda ()
                        (let ((code (random-integer (expt 2 (+ 5 (random-integer 16))))))
                          (if (<= #xd800 code #xdfff) #\" (integer->char code)))))))

(define (random-value depth)
  (define (part) (random-value (- depth 1)))
  (case (random-integer (if (zero? depth) 4 9))
    ((0) (vector-ref #(null #t #f) (random-integer 3)))
    ((1) (- (random-integer (expt 2 (random-integer 100))) 1000))
    ((2) (* (- (random-real) .5) (expt 10. (- (random-integer 630) 322))))
    ((3) (random-text))
    ((4 5 6) (list->vector (some part)))
    (else (some (lambda () (cons (string->symbol (random-text)) (part)))))))

(test "values survive writing and reading, whole and as events" '()
      (do ((round 0 (+ round 1))
           (lost '() (let* ((value (random-value 3)) (text (unparse value)))
                       (if (and (equal? value (parse text))
                                (string=? text (accumulated (events text))))
                           lost
                           (cons value lost)))))
          ((= round 50) lost)))

(test-end)
