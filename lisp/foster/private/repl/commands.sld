;;; The commands that every REPL has.
(define-library (foster private repl commands)
  (export expect-none operand standard-commands)
  (import (scheme base)
          (scheme char)
          (scheme eval)
          (scheme time)
          (only (scheme process-context) exit)
          (only (srfi 1) append-map filter)
          (only (srfi 152) string-contains string-pad-right string-split)
          (only (foster trace) call-with-profiler print-profile)
          (foster private repl code)
          (foster private repl frames)
          (foster private repl lookup)
          (foster private repl print)
          (foster private repl session)
          (only (foster private primitives) %binding %environment-library %exporter %fresh-line
                %written built-in-libraries collector-statistics reload-library))
  (begin
    (define (expect-none forms)
      (unless (null? forms) (error "expected no operand, got" (car forms))))

    ;; The only operand, or the default if there is one.
    (define (operand forms wanted valid? . default)
      (cond ((and (null? forms) (pair? default)) (car default))
            ((null? forms) (error (string-append "expected " wanted " after the command")))
            ((and (null? (cdr forms)) (valid? (car forms))) (car forms))
            (else (apply error (string-append "expected " wanted ", got") forms))))

    (define (anything? obj) #t)

    (define (natural? obj)
      (and (exact-integer? obj) (>= obj 0)))

    (define (expressions forms)
      (when (null? forms) (error "expected an expression after the command"))
      forms)

    ;;; Finding out

    (define (show-command command)
      (let ((usage (string-append "," (command-name command) " " (command-operands command))))
        (say (string-pad-right usage (max 24 (string-length usage))) " " (command-summary command))))

    (define (help session forms)
      (let ((name (operand forms "a command's name" symbol? #f)))
        (cond (name (show-command (find-command session (symbol->string name))))
              (else (for-each show-command (session-commands session))
                    (say "A command may be shortened. Results are named $1, $2 and so on.")))))

    (define (say-wrapped text)
      (let next ((words (string-split text " ")) (line " "))
        (cond ((null? words) (say line))
              ((and (> (+ (string-length line) (string-length (car words))) 79)
                    (> (string-length line) 1))
               (say line)
               (next words " "))
              (else (next (cdr words) (string-append line " " (car words)))))))

    (define (show-description name environment imported?)
      (let ((facts (describe-binding name environment)))
        (define (fact key) (cdr (assq key facts)))
        (if (null? (fact 'signatures))
            (say (brief name) " = " (brief (cadr (%binding environment name))))
            (for-each say (fact 'signatures)))
        (when (fact 'documentation)
          (for-each say-wrapped (string-split (fact 'documentation) "\n")))
        (say "  " (case (fact 'kind) ((syntax) "Syntax") ((procedure) "A procedure") (else "A variable"))
             (if (fact 'library) (string-append " of " (fact 'library)) "")
             (if imported? "" ", which is not imported here")
             (if (fact 'file)
                 (string-append ", at " (place->string (map fact '(file line column))))
                 "")
             ".")))

    ;; A tag of C's is two words, as in struct stat.
    (define (name-to-describe forms)
      (if (and (= (length forms) 2) (memq (car forms) '(struct union enum)) (symbol? (cadr forms)))
          (string->symbol (string-append (symbol->string (car forms)) " " (symbol->string (cadr forms))))
          (operand forms "a name" symbol?)))

    (define (describe session forms)
      (let ((name (name-to-describe forms))
            (here (session-environment session)))
        (cond ((binding-kind name here) (show-description name here #t))
              ((%exporter name) => (lambda (library) (show-description name (environment library) #f)))
              ((c-documentation name here)
               => (lambda (words) (for-each say-wrapped (string-split words "\n"))))
              (else (error "nothing is named" name)))))

    (define (apropos session forms)
      (let* ((given (operand forms "part of a name" (lambda (obj) (not (pair? obj)))))
             (part (string-foldcase (if (string? given) given (brief given))))
             (here (session-environment session)))
        (define (matches? name)
          (string-contains (string-foldcase (symbol->string name)) part))
        (define (show name)
          (let ((kind (binding-kind name here))
                (text (brief name)))
            (when (or kind (%exporter name))
              (say (string-pad-right text (max 36 (string-length text))) " "
                   (or kind (string-append "(import " (brief (%exporter name)) ")"))))))
        (let ((names (filter matches?
                             (environment-names here (append-map library-exports (built-in-libraries))))))
          (if (null? names) (say "No name has " (brief part) " in it.") (for-each show names)))))

    ;;; Looking at code

    (define most-expansion-lines 1000)

    (define (expand session forms)
      (say (pretty (expansion (operand forms "one form" anything?) (session-environment session))
                   0 most-expansion-lines)))

    (define (show-bytecode session forms)
      (disassemble (session-value session (expressions forms))))

    ;;; Measuring

    (define (time session forms)
      (let* ((before (collector-statistics))
             (start (current-jiffy))
             (results (session-values session (expressions forms)))
             (jiffies (- (current-jiffy) start))
             (after (collector-statistics)))
        (define (rise key) (- (cdr (assq key after)) (cdr (assq key before))))
        (define (milliseconds seconds) (/ (round (* seconds 1e6)) 1000))
        (%fresh-line (current-output-port))
        (say "; " (milliseconds (/ jiffies (jiffies-per-second))) " ms; the process allocated "
             (rise 'bytes-allocated) " bytes, and paused " (milliseconds (/ (rise 'pause-total) 1e9))
             " ms for " (rise 'collections) (if (= (rise 'collections) 1) " collection" " collections"))
        (session-show session results)))

    (define (profile session forms)
      (let* ((operands (expressions forms))
             (results '())
             (samples (call-with-profiler (lambda () (set! results (session-values session operands))))))
        (%fresh-line (current-output-port))
        (print-profile samples)
        (session-show session results)))

    ;;; Frames

    (define (frames-of session)
      (when (null? (session-frames session)) (error "there are no frames: nothing has failed"))
      (session-frames session))

    (define (backtrace session forms)
      (print-frames (frames-of session) (operand forms "a number of frames" natural? 20)))

    (define (frame session forms)
      (let ((frames (frames-of session))
            (index (operand forms "a frame's number" natural? (or (session-selection session) 0))))
        (unless (< index (length frames))
          (error (string-append "expected a frame's number from 0 to "
                                (number->string (- (length frames) 1)) ", got")
                 index))
        (session-select! session index)
        (print-frame index (list-ref frames index))
        (print-variables (list-ref frames index))))

    (define (top session forms)
      (expect-none forms)
      (session-select! session #f))

    ;;; Libraries

    (define (enter session forms)
      (repl-enter! session (%written (operand forms "a library's name" anything? 'user) 1000)))

    (define (reload session forms)
      (let ((name (operand forms "a library's name" pair?
                           (%environment-library (session-environment session)))))
        (unless name (error "expected a library's name after the command"))
        (reload-library name)))

    (define (quit session forms)
      (expect-none forms)
      (exit))

    (define standard-commands
      (list (make-command "apropos" "TEXT" "list the names that have the text in them" apropos)
            (make-command "backtrace" "[COUNT]" "list the frames of the latest error" backtrace)
            (make-command "describe" "NAME" "show its signature and docstring" describe)
            (make-command "disassemble" "PROCEDURE" "show its bytecode" show-bytecode)
            (make-command "enter" "[LIBRARY]" "evaluate inside a library; or, with none, outside" enter)
            (make-command "expand" "FORM" "show it with its macros expanded" expand)
            (make-command "frame" "[NUMBER]" "show a frame's variables, and evaluate in it" frame)
            (make-command "help" "[COMMAND]" "list the commands" help)
            (make-command "profile" "EXPRESSION" "show where all threads spend its time" profile)
            (make-command "quit" "" "end the session" quit)
            (make-command "reload" "[LIBRARY]" "read its file again" reload)
            (make-command "time" "EXPRESSION" "show its time and allocation" time)
            (make-command "top" "" "stop evaluating in a frame" top)))))
