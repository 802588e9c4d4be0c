;;; What json-foster.scm and json-guile.scm share. Each defines `parse`, `unparse` and `key`.

(define (record-text i)
  (let ((n (number->string i)))
    (string-append "{\"id\":" n ",\"name\":\"user \\\"" n "\\\"\",\"score\":" n ".25,"
                   "\"tags\":[\"red\",\"green\"],\"active\":true,\"parent\":null}")))

;; A text of that many megabytes, and the number of records in it.
(define (make-text megabytes)
  (let ((out (open-output-string)))
    (let next ((count 0) (size 0))
      (if (< size (* megabytes 1000000))
          (let ((record (record-text count)))
            (write-char (if (= count 0) #\[ #\,) out)
            (write-string record out)
            (next (+ count 1) (+ size (string-length record) 1)))
          (begin (write-char #\] out)
                 (values (get-output-string out) count))))))

(define (has-records? records count)
  (and (= (vector-length records) count)
       (let next ((i 0))
         (or (= i count)
             (and (eqv? (cdr (assoc (key "score") (vector-ref records i))) (+ i .25))
                  (next (+ i 1)))))))

(define (time-work work input right?)
  (let* ((start (current-jiffy))
         (answer (work input))
         (jiffies (- (current-jiffy) start)))
    (unless (right? answer) (exit 1))
    (display (round (/ (* jiffies 1000) (jiffies-per-second))))
    (newline)))

(define (main work megabytes)
  (let-values (((text count) (make-text (string->number megabytes))))
    (cond ((string=? work "json-read")
           (time-work parse text (lambda (records) (has-records? records count))))
          ((string=? work "json-write")
           (time-work unparse (parse text) (lambda (written) (string=? written text))))
          (else (exit 2)))))

(apply main (cdr (command-line)))
