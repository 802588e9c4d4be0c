;;; Lays a value out in lines, for the REPL and for pretty-print.
(define-library (foster private layout)
  (export lay-out)
  (import (scheme base) (scheme write) (only (foster private primitives) %record-fields %written))
  (begin
    ;; On a page that limits its lines, no other text is longer than this.
    (define longest-piece 2000)

    ;; The page's `lines` are those that may still be begun, or #f for any number.
    (define-record-type page
      (make-page port width column lines)
      #f
      (port page-port)
      (width width)
      (column column set-column!)
      (lines lines set-lines!))

    (define (full? page)
      (and (lines page) (<= (lines page) 0)))

    (define (put! page text)
      (write-string text (page-port page))
      (set-column! page (+ (column page) (string-length text))))

    (define (break! page indent)
      (when (lines page)
        (set-lines! page (- (lines page) 1 (quotient (column page) (+ (width page) 1)))))
      (newline (page-port page))
      (set-column! page 0)
      (put! page (make-string indent #\space)))

    ;; The text of obj, if it fits on this line with that many columns to spare; or #f. A character
    ;; has at most four bytes.
    (define (flat page obj spare)
      (let ((room (- (width page) (column page) spare)))
        (and (> room 0)
             (let ((text (%written obj (* 4 (+ room 1)))))
               (and (<= (string-length text) room) text)))))

    (define (unbroken page obj)
      (if (lines page)
          (%written obj longest-piece)
          (let ((text (open-output-string)))
            (write obj text)
            (get-output-string text))))

    (define (container? obj)
      (or (pair? obj) (vector? obj) (pair? (%record-fields obj))))

    ;; Here and below, `closers` counts the brackets that will follow on the same line. What begins
    ;; in the last quarter of a line is not broken, so that the text grows no faster than the value.
    (define (put-value! page obj closers)
      (cond ((flat page obj closers) => (lambda (text) (put! page text)))
            ((or (not (container? obj)) (> (* 4 (column page)) (* 3 (width page))))
             (put! page (unbroken page obj)))
            ((pair? obj) (put-list! page obj (+ closers 1)))
            ((vector? obj) (put-vector! page obj (+ closers 1)))
            (else (put-record! page obj (+ closers 1)))))

    ;; Puts an item after another: atoms fill their lines. False if the page is full.
    (define (put-next! page previous obj indent closers)
      (let ((beside (and (not (container? previous))
                         (not (container? obj))
                         (flat page obj (+ closers 1)))))
        (cond (beside (put! page " ") (put! page beside) #t)
              ((full? page) (put! page " ...") #f)
              (else (break! page indent) (put-value! page obj closers) #t))))

    (define (closers-after items closers)
      (if (null? (cdr items)) closers 0))

    (define (put-rest! page previous rest indent closers)
      (cond ((pair? rest)
             (when (put-next! page previous (car rest) indent (closers-after rest closers))
               (put-rest! page (car rest) (cdr rest) indent closers)))
            ((not (null? rest))
             (put! page " . ")
             (put-value! page rest closers))))

    (define (has-body? keyword)
      (memq keyword '(case define define-record-type define-syntax define-values do guard lambda let
                       let* let*-values let-values letrec letrec* match parameterize set!
                       syntax-rules unless when)))

    (define (named-let? items)
      (and (eq? (car items) 'let) (symbol? (cadr items)) (pair? (cddr items))))

    ;; The items are the operands of a form that has begun in the column `start`.
    (define (put-operands! page keyword items start closers)
      (let ((aligned? (and (not (has-body? keyword)) (< (- (column page) start) 12))))
        (put! page " ")
        (let ((indent (if aligned? (column page) (+ start 2))))
          (put-value! page (car items) (closers-after items closers))
          (put-rest! page (car items) (cdr items) indent closers))))

    ;; A list that begins like a form is laid out as code.
    (define (put-list! page items closers)
      (let ((start (column page))
            (first (car items))
            (rest (cdr items)))
        (put! page "(")
        (put-value! page first (closers-after items closers))
        (cond ((not (and (symbol? first) (pair? rest) (or (has-body? first) (pair? (car rest)))))
               (put-rest! page first rest (+ start 1) closers))
              ((named-let? items)
               (put! page " ")
               (put-value! page (car rest) 0)
               (put-operands! page first (cdr rest) start closers))
              (else (put-operands! page first rest start closers)))
        (put! page ")")))

    (define (put-vector! page items closers)
      (define (closers-at i) (if (= (+ i 1) (vector-length items)) closers 0))
      (put! page "#(")
      (let ((indent (column page)))
        (unless (zero? (vector-length items))
          (put-value! page (vector-ref items 0) (closers-at 0)))
        (let next ((i 1))
          (when (and (< i (vector-length items))
                     (put-next! page (vector-ref items (- i 1)) (vector-ref items i) indent
                                (closers-at i)))
            (next (+ i 1)))))
      (put! page ")"))

    ;; As in #<point, which is how write begins it.
    (define (record-opening obj)
      (let ((text (%written obj longest-piece)))
        (let next ((end 0))
          (if (or (= end (string-length text)) (char=? (string-ref text end) #\space))
              (substring text 0 end)
              (next (+ end 1))))))

    (define (put-record! page obj closers)
      (let ((indent (+ (column page) 2)))
        (put! page (record-opening obj))
        (let next ((fields (%record-fields obj)))
          (cond ((null? fields))
                ((full? page) (put! page " ..."))
                (else (break! page indent)
                      (put! page (string-append (symbol->string (caar fields)) ": "))
                      (put-value! page (cdar fields) (closers-after fields closers))
                      (next (cdr fields)))))
        (put! page ">")))

    ;; The text of obj, to begin at the column `start`. It is cut short after about `most-lines`, so
    ;; it is bounded however large or circular obj is. If that is #f, obj must have no cycle.
    (define (lay-out obj width start most-lines)
      (let ((page (make-page (open-output-string) width start (and most-lines (- most-lines 1)))))
        (put-value! page obj 0)
        (get-output-string (page-port page))))))
