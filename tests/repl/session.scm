;; A session's evaluation, results, commands and answers to an editor.
(import (scheme base) (scheme file) (scheme process-context) (srfi 152) (foster repl)
        (foster threads) (repl fixtures talk) (support tap))

(test "a library's definition may be sent as from inside it, before it exists" #f
      (repl-evaluate! session "(define-library (not yet) (export) (import))" list "(not yet)" #f #f #f))

;;; Results

(test "each value is named" "$1 = 3\n$2 = \"a\"\n$3 = b\n" (talk "(+ 1 2) (values \"a\" 'b)"))
(test "a name can be used at once" "$4 = 6\n$5 = 7\n" (talk "(* $1 2) (+ $4 1)"))
(test "a definition has no value" "" (talk "(define x 1) (values)"))
(test "a continuation can be re-entered later" '("2" "11")
      (values-of "(define k #f) (+ 1 (call/cc (lambda (c) (set! k c) 1)))" "(k 10)"))

(define (lines-of text)
  (string-split text "\n"))

(define (bounded? expression)
  (let ((text (car (values-of expression))))
    (and (<= (length (lines-of text)) 24) (< (string-length text) 5000) (has? text "..."))))

(test-assert "a long list is cut short" (bounded? "(make-list 100000 'word)"))
(test-assert "a long string" (bounded? "(make-string 1000000 #\\a)"))
(test-assert "a vector of long strings" (bounded? "(make-vector 100000 (make-string 9000 #\\a))"))
(test-assert "deep nesting" (bounded? "(do ((i 0 (+ i 1)) (x 0 (list x))) ((= i 100000) x))"))
(test-assert "a tree of 2^100 leaves" (bounded? "(do ((i 0 (+ i 1)) (x 0 (list x x))) ((= i 100) x))"))
(test "a short cycle has labels" '("#0=(1 2 . #0#)") (values-of "'#0=(1 2 . #0#)"))
(test-assert "a long one is cut short"
             (bounded? "(let ((x (make-list 99 'abc))) (set-cdr! (list-tail x 98) x) x)"))

(let ((text (car (values-of "(make-list 3 (cons 'key (make-vector 30 \"word\")))"))))
  (test-assert "a wide value is broken into lines that fit"
               (let ((widths (map string-length (lines-of text))))
                 (and (> (length widths) 3) (<= (apply max widths) 84))))
  (test "and reads back" '("#t")
        (values-of (string-append "(equal? '" text " (make-list 3 (cons 'key (make-vector 30 \"word\"))))"))))

(test-assert "a wide record has a field on each line"
             (has? (talk "(define-record-type <p> (p a b) p? (a a) (b b))
                          (p (make-string 50 #\\a) (make-string 50 #\\b))")
                   "= #<p\n" "a: \"aaa" "\"\n" "b: \"bbb"))

;;; Failures

(define (failure-of text . options)
  (let ((failure (apply repl-evaluate! session text (lambda (name text) #f) options)))
    (and failure (list (repl-failure-kind failure) (repl-failure-message failure)))))

(test "an error is placed where the text began"
      '(error "app.scm:41:3: car: expected a pair, got 5")
      (failure-of "\n  (car 5)" #f "app.scm" 40 7))
(test "columns too" '(error "app.scm:40:7: this parenthesis is never closed")
      (failure-of "(car" #f "app.scm" 40 7))
(test "any object may be raised" '(error "<repl>:1:1: uncaught raise of 42") (failure-of "(raise 42)"))
(test "the caller's handlers do not see it" 'error
      (guard (e (#t 'caught)) (car (failure-of "(raise-continuable 1)"))))
(test "an exit ends only the evaluation" 9
      (repl-failure-object (repl-evaluate! session "(exit 9)" values)))
(test "the forms after a failure do not run" '("1")
      (begin (talk "(car 5) (set! x 2)") (values-of "x")))
(test "a library that is not there" 'no-library (car (failure-of "1" "(no such)" #f #f #f)))
(test-error "a session is checked" "a REPL session" (repl-prompt 5))

;;; Interrupts

(test "an idle session has nothing to interrupt" #f (repl-interrupt! session))

(define (interrupted text)
  (let* ((started (make-channel 1))
         (thread (spawn-thread
                  (lambda ()
                    (let ((failure (repl-evaluate! session (string-append "1 " text)
                                                   (lambda (name text) (channel-send! started #t)))))
                      (cons (repl-failure-kind failure) (values-of "'after")))))))
    (channel-receive! started)
    (repl-interrupt! session)
    (thread-join! thread)))

(test "an interrupt ends a loop, and leaves its thread" '(interrupted "after")
      (interrupted "(let loop () (guard (e (#t 0)) (do () (#f))) (loop))"))
(test "it ends a sleep" '(interrupted "after")
      (interrupted "(import (foster threads)) (thread-sleep! 1000)"))

;;; Commands

(test-assert "help lists each command"
             (has? (talk ",help") ",apropos" ",backtrace" ",describe" ",disassemble" ",enter"
                   ",expand" ",frame" ",profile" ",reload" ",time"))
(test-assert "an unknown one is refused" (has? (talk ",nonsense") "no command ,nonsense"))
(test-assert "and so is a prefix of two" (has? (talk ",e") "enter" "expand"))
(test-assert "and a wrong operand" (has? (talk ",describe 5") "expected a name, got 5"))
(test-assert "describe, a primitive" (has? (talk ",describe vector-ref") "(vector-ref vector" "(scheme base)"))
(test-assert "a special form" (has? (talk ",d lambda") "(lambda formals body ...)" "Returns a procedure."))
(test-assert "what is not imported" (has? (talk ",d fold") "(fold " "(srfi 1), which is not imported"))
(talk "(define (area w h . more) \"The area.\" (let ((a (* w h))) (lambda () a)))
       (define-syntax swap! (syntax-rules () \"Swaps two.\" ((_ a b) (let ((t a)) (set! a b) (set! b t)))))")
(test "a user's procedure" "(area w h . more)\n  The area.\n  A procedure, at <repl>:1:1.\n" (talk ",d area"))
(test-assert "a user's macro" (has? (talk ",d swap!") "(swap! a b)" "Swaps two."))
(talk "(define (pad . all) \"(pad text)\\n(pad text width)\\n(pad text) is the usual.\\nIt pads.\" 0)")
(test "a docstring may state the signatures"
      "(pad text)\n(pad text width)\n  (pad text) is the usual.\n  It pads.\n  A procedure, at <repl>:1:1.\n"
      (talk ",d pad"))
(test-assert "apropos, here and in libraries"
             (has? (talk ",apropos \"SWAP\"") "atomic-box-swap!" "swap!" "syntax"))
(test-assert "with the import that is needed" (has? (talk ",apropos bit-count") "(import (srfi 151))"))
(test "expand keeps a macro's variables apart"
      "(lambda (t) (let* ((t.1 t)) (set! t x) (set! x t.1)))\n"
      (talk ",expand (lambda (t) (swap! t x))"))
(test "and defines nothing" '("(1)")
      (begin (talk ",expand (define-syntax list (syntax-rules () ((_ a) 0)))") (values-of "(list 1)")))
(test-assert "disassemble, with inner procedures"
             (has? (talk ",disassemble area") "#<procedure area>" "multiply" "#<code>" "free0"))
(test-assert "but not a primitive" (has? (talk ",disassemble car") "written in Scheme"))
(test-assert "time" (has? (talk ",time (length (make-list 100000 0))") " ms" " bytes" "= 100000"))
(talk "(import (foster trace) (scheme time))
       (define (busy) (do ((end (+ (current-jiffy) (quotient (jiffies-per-second) 50)))) ((> (current-jiffy) end) 5)))")
(test-assert "profile, until a sample falls in the work"
             (let again ()
               (let ((text (talk ",profile (busy)")))
                 (if (string-prefix? "0 samples" text)
                     (again)
                     (has? text " sample" " at 1000 Hz" "= 5")))))
(test-assert "a failure stops the profiler"
             (has? (talk ",profile (car 0)" ",profile 6") "expected a pair" " sample" " at 1000 Hz" "= 6"))
(test "quit" 'exit (car (failure-of ",quit")))

;;; For editors

(test "completions" '(("string->symbol" . procedure)) (repl-completions session "string->sy"))
(test "of macros" '(("swap!" . syntax)) (repl-completions session "swa"))
(test "of commands" '((",describe" . command) (",disassemble" . command)) (repl-completions session ",d"))
(talk "(define (caller) (never-defined))")
(test "but not of what is only mentioned" '() (repl-completions session "never-d"))
(failure-of "(define two (case-lambda \"Both.\" (() 0) (all all)))" #f "app.scm" 12 3)
(test "lookup"
      '((name . "two") (kind . procedure) (library . #f) (signatures "(two)" "(two . all)")
        (arglists "()" "(. all)") (documentation . "Both.") (file . "app.scm") (line . 12) (column . 15)
        (light . #f))
      (repl-lookup session "two"))
(test "of nothing" #f (repl-lookup session "never-defined"))

(test-end)
