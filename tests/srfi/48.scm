;;; SRFIs 28 and 48, format.
(import (scheme base) (scheme complex) (scheme inexact) (srfi 28) (srfi 48) (support tap))

(test "Hello, World!" (format "Hello, ~a" "World!"))
(test "short: (one \"two\" 3)\n" (format "short: ~s~%" '(one "two" 3)))
(test "this is a \"test\"" (format #f "~a ~S ~A ~s" 'this 'is "a" "test"))
(test "32 20 40 100000" (format "~d ~x ~o ~b" 32 32 32 32))
(test "λ\t ~" (format "~c~t~_~~" #\λ))
(test "" (format ""))
(test "a new test" (format "~a ~? ~a" 'a "~s" '(new) 'test))
(test "3 2 2" (format "~a ~k" 3 "~s ~?" '(2 "~a" (2))))
(test "(#0=(1) #0#)" (format "~w" (let ((one (list 1))) (list one one))))
(test "(a b)\n" (format "~y" '(a b)))
(test "help has a line for each directive" 20
      (let ((lines 0))
        (string-for-each (lambda (c) (when (char=? c #\newline) (set! lines (+ lines 1)))) (format "~h"))
        lines))
(test "an object's text is never a template" "~a" (format "~a" "~a"))

(test "\n1\n2\n3\n" (format "~&1~&~&2~&~&~&3~%"))
(test "\n" (format "~a~a~&" "\n" ""))

(define (written-by procedure)
  (parameterize ((current-output-port (open-output-string)))
    (procedure (current-output-port))
    (get-output-string (current-output-port))))

(test "a port, or #t" "12" (written-by (lambda (port) (format port "~a" 1) (format #t "~a" 2))))
(test "~& knows a port's column" "a\nb\nc"
      (written-by (lambda (port) (format port "~&a") (format port "~&b~%") (format port "~&c"))))
(test "an error writes nothing" "" (written-by (lambda (port) (guard (e (#t #f)) (format port "a~a")))))

(for-each (lambda (case) (test (cdr case) (car case) (apply format (cdr case))))
          `(("    0.33" "~8,2F" 1/3) ("    32" "~6F" 32) ("   32.00" "~8,2F" 32)
            ("4321.00" "~1,2F" 4321) ("0.00+1.97i" "~1,2F" ,(sqrt -3.9)) ("1.0-0.5i" "~,1F" 1-1/2i)
            ("3200000.0" "~8F" 32e5) (" 123.346" "~8,3F" 123.3456) ("     foo" "~8,3F" "foo")
            ("1/3" "~f" 1/3) ("123." "~1,0F" 123.456) ("-0.1230" "~1,4F" -0.123)
            ("2.68" "~,2F" 2.675) ("2.66" "~,2F" 2.665) ("1000.00" "~,2F" 999.995)
            ("-0.00" "~,2F" -0.0) ("0.000500" "~,6F" 5e-4) ("  +inf.0" "~8,2F" +inf.0)
            (" 3.46e11" "~8,2F" 3.4567e11) (" 345670000000.00" "~16,2F" 3.4567e11)
            ("1.00e22" "~,2F" 9.999e21) ("-1.230e-20" "~,3F" -1.23e-20)))
(test "digits past a flonum's are zeros" 1002 (string-length (format "~,1000F" 0.1)))

(for-each (lambda (case) (test-error (cdr case) (car case) (apply format (cdr case))))
          '(("too few objects" "~a ~a" 1) ("too many objects" "~a" 1 2) ("too few objects" "~?" "")
            ("too many objects" "~?" "" (1)) ("after the last ~" "50~") ("unknown directive \"~q\"" "~q")
            ("unknown directive \"~-\"" "~-1F" 1) ("unknown directive \"~8,2\"" "~8,2" 1)
            ("expected a number" "~d" "1") ("expected a character" "~c" 1)
            ("a number or a string" "~5F" x) ("a list of objects" "~?" "~a" 1)
            ("a template string" #t 5) ("a template after" #f) ("#t or #f, got 5" 5 "a")))

(test-end)
