;;; Runs the system's C preprocessor and pkg-config, for define-c.
(define-library (foster private preprocessor)
  (export package-settings preprocess)
  (import (scheme base)
          (only (foster private primitives) %c-macro-probes %c-unopened-library %run-program
                c-library file-exists? get-environment-variable string-contains))
  (begin
    ;;; Text

    (define (after prefix text)
      (let ((length (string-length prefix)))
        (and (<= length (string-length text))
             (string=? prefix (substring text 0 length))
             (string-copy text length))))

    (define (blank? char)
      (memv char '(#\space #\tab #\newline #\return)))

    ;; Splits at blanks. With `escapes?`, a backslash makes the next character plain, as in what
    ;; pkg-config prints.
    (define (words text escapes?)
      (let next ((chars (string->list text)) (word '()) (done '()))
        (define (finished)
          (if (null? word) done (cons (list->string (reverse word)) done)))
        (cond ((null? chars) (reverse (finished)))
              ((blank? (car chars)) (next (cdr chars) '() (finished)))
              ((and escapes? (char=? (car chars) #\\) (pair? (cdr chars)))
               (next (cddr chars) (cons (cadr chars) word) done))
              (else (next (cdr chars) (cons (car chars) word) done)))))

    ;; The start of what a program has said, for an error.
    (define (excerpt messages)
      (let next ((end (min (string-length messages) 1500)))
        (if (and (> end 0) (blank? (string-ref messages (- end 1))))
            (next (- end 1))
            (substring messages 0 end))))

    (define (refuse . parts)
      (error (apply string-append "define-c: " parts)))

    ;;; Programs

    ;; As for make, an environment variable may name another program, with some arguments.
    (define (command variable usual)
      (let ((given (words (or (get-environment-variable variable) "") #f)))
        (if (null? given) (list usual) given)))

    ;; Returns whether it succeeded, its output and its messages.
    (define (run command arguments input missing)
      (apply values (or (apply %run-program input (append command arguments))
                        (refuse "there is no program " (car command) ". " missing))))

    ;;; pkg-config

    (define (ask-pkg-config option packages)
      (let-values (((succeeded? output messages)
                    (run (command "PKG_CONFIG" "pkg-config") `(,option "--" ,@packages) (bytevector)
                         "Install pkg-config (on Debian, the package pkg-config).")))
        (unless succeeded?
          (refuse "pkg-config does not find"
                  (apply string-append (map (lambda (name) (string-append " " name)) packages))
                  ". Install the library's development package (on Debian, a name that ends in -dev), "
                  "or add the folder of its .pc file to PKG_CONFIG_PATH. It said:\n"
                  (excerpt messages)))
        (words (utf8->string output) #t)))

    (define (options-with prefix options)
      (apply append (map (lambda (option) (cond ((after prefix option) => list) (else '()))) options)))

    ;; The name by itself comes last, for a machine that an image is taken to. A library that the loader
    ;; cannot open, such as a static one, is left out.
    (define (libraries-named name folders)
      (define (opened name)
        (guard (failure ((error-object? failure) '()))
          (list (c-library name))))
      (define (in-folder folder)
        (let ((path (string-append folder "/lib" name (cond-expand (darwin ".dylib") (else ".so")))))
          (if (file-exists? path) (opened path) '())))
      (let ((found (apply append (map in-folder folders))))
        (if (null? found) (opened name) (list (car found) (%c-unopened-library name)))))

    ;; Returns the packages' flags for the preprocessor, and their libraries.
    (define (package-settings packages)
      (if (null? packages)
          (values '() '())
          (let* ((flags (ask-pkg-config "--cflags" packages))
                 (linking (ask-pkg-config "--libs" packages))
                 (names (options-with "-l" linking))
                 (found (apply append (map (lambda (name)
                                             (libraries-named name (options-with "-L" linking)))
                                           names))))
            (values flags (if (null? found) (map %c-unopened-library names) found)))))

    ;;; The preprocessor

    (define (folder-of file)
      (let next ((end (if file (string-length file) 0)))
        (cond ((= end 0) "./")
              ((memv (string-ref file (- end 1)) (cond-expand (windows '(#\/ #\\)) (else '(#\/))))
               (substring file 0 end))
              (else (next (- end 1))))))

    (define (absolute? path)
      (or (after "/" path)
          (cond-expand (windows (and (> (string-length path) 1) (char=? (string-ref path 1) #\:)))
                       (else #f))))

    (define (beside file path)
      (if (absolute? path) path (string-append (folder-of file) path)))

    (define (include-line header file)
      (when (or (string=? header "")
                (memv #t (map (lambda (char)
                                (or (char<? char #\space) (char=? char #\") (char=? char #\>)))
                              (string->list header))))
        (error "define-c: no header can have the name" header))
      (if (file-exists? (beside file header))
          (string-append "#include \"" (beside file header) "\"\n")
          (string-append "#include <" header ">\n")))

    (define (macro-option macro)
      (define (text obj)
        (cond ((symbol? obj) (symbol->string obj)) ((number? obj) (number->string obj)) (else obj)))
      (when (string=? (text (car macro)) "")
        (error "define-c: no macro can have the name" ""))
      (apply string-append "-D" (text (car macro))
             (if (pair? (cdr macro)) (list "=" (text (cadr macro))) '())))

    ;; GCC stops at a header that it cannot find, but goes on after any other error. Clang goes on
    ;; after both, but its messages are never translated.
    (define last-line ";;;\n")

    (define (complete? output)
      (let ((length (bytevector-length output)))
        (let next ((end length))
          (and (>= end 3)
               (> end (- length 16))
               (or (equal? (bytevector-copy output (- end 3) end) (string->utf8 last-line 0 3))
                   (next (- end 1)))))))

    (define (run-compiler arguments input)
      (run (command "CC" (cond-expand (windows "gcc") (else "cc")))
           `("-E" "-w" ,@arguments "-x" "c" "-")
           input
           (string-append "Reading a header needs a C compiler: install one (on Debian, the packages gcc and "
                          "libc6-dev), or name it in the environment variable CC.")))

    (define missing-header
      (string-append "the C preprocessor cannot read a header. Install the library's development "
                     "package (on Debian, apt-file search FILE names it), or say where its "
                     "headers are, with (pkg-config \"package\") or (include-path \"folder\")."))

    ;; Returns the output of the preprocessor's two runs; see ffi/header/macros.h. Headers and folders
    ;; are sought beside the source file first. The second run's errors are those of odd macros.
    (define (preprocess headers file folders macros more-flags)
      (let*-values (((flags) (append (map (lambda (folder) (string-append "-I" (beside file folder)))
                                          folders)
                                     more-flags
                                     (map macro-option macros)))
                    ((lines) (map (lambda (header) (include-line header file)) headers))
                    ((input) (string->utf8 (apply string-append (append lines (list last-line)))))
                    ((succeeded? text messages) (run-compiler `("-dD" "-dI" ,@flags) input)))
        (unless succeeded?
          (refuse (if (and (complete? text) (not (string-contains messages "' file not found")))
                      "the C preprocessor has found an error in the header."
                      missing-header)
                  " It said:\n" (excerpt messages)))
        (let-values (((succeeded? expansions messages)
                      (run-compiler `("-P" ,@flags) (%c-macro-probes text))))
          (values text expansions))))))
