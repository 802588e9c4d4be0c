;;; The procedures that make, transform and consume streams. None keeps the part of a stream that
;;; it has passed, and none forces an element that it has no need of.

(define (check-stream who object)
  (unless (stream? object) (%wrong-type who "a stream" object)))

(define (check-streams who objects)
  (for-each (lambda (object) (check-stream who object)) objects))

(define (check-procedure who object)
  (unless (procedure? object) (%wrong-type who "a procedure" object)))

(define (check-count who object)
  (unless (and (integer? object) (>= object 0)) (%wrong-type who "a non-negative integer" object)))

(define-syntax all-pairs?
  (syntax-rules ()
    ((_ streams)
     (let next ((rest streams))
       (or (null? rest) (and (stream-pair? (car rest)) (next (cdr rest))))))))

;;; Constructors

(define (list->stream elements)
  "A stream of the list's elements."
  (unless (list? elements) (%wrong-type 'list->stream "a list" elements))
  (stream-let next ((rest elements))
    (if (null? rest) stream-null (stream-cons (car rest) (next (cdr rest))))))

(define port->stream
  (case-lambda
    (()
     "A stream of the characters of a port, by default the current input port. Each is read when \
      it is first needed."
     (port->stream (current-input-port)))
    ((port)
     (unless (and (input-port? port) (textual-port? port))
       (%wrong-type 'port->stream "a textual input port" port))
     (stream-let next ()
       (let ((char (read-char port)))
         (if (eof-object? char) stream-null (stream-cons char (next))))))))

(define (stream-constant . elements)
  "A stream that repeats the elements for ever."
  (define cycle
    (stream-let next ((rest elements))
      (if (null? rest) cycle (stream-cons (car rest) (next (cdr rest))))))
  (if (null? elements) stream-null cycle))

(define stream-from
  (case-lambda
    ((first)
     "An endless stream of numbers, each of which is step, or 1, more than the one before."
     (stream-from first 1))
    ((first step)
     (unless (number? first) (%wrong-type 'stream-from "a number" first))
     (unless (number? step) (%wrong-type 'stream-from "a number" step))
     (stream-let next ((n first))
       (stream-cons n (next (+ n step)))))))

(define (check-real object)
  (if (real? object) object (%wrong-type 'stream-range "a real number" object)))

(define stream-range
  (case-lambda
    ((first past)
     "A stream of numbers from first, which ends before past. The step is by default 1, or -1 if \
      past is not the greater."
     (stream-range first past (if (< (check-real first) (check-real past)) 1 -1)))
    ((first past step)
     (check-real past)
     (let ((before? (if (positive? (check-real step)) < >)))
       (stream-let next ((n (check-real first)))
         (if (before? n past) (stream-cons n (next (+ n step))) stream-null))))))

(define (stream-iterate procedure base)
  "An endless stream of base, (procedure base), and so on."
  (check-procedure 'stream-iterate procedure)
  (stream-let next ((element base))
    (stream-cons element (next (procedure element)))))

(define (stream-unfold mapper continue? successor seed)
  "A stream of (mapper seed) for each seed that successor makes, for as long as continue? is true \
   of it."
  (check-procedure 'stream-unfold mapper)
  (check-procedure 'stream-unfold continue?)
  (check-procedure 'stream-unfold successor)
  (stream-let next ((seed seed))
    (if (continue? seed) (stream-cons (mapper seed) (next (successor seed))) stream-null)))

(define (stream-unfolds procedure seed)
  "Returns several streams. (procedure seed) returns the next seed, and for each stream a list of \
   its next element, #f for no element, or the empty list for its end."
  (define (rounds-from seed)
    (let-values (((next-seed . results) (procedure seed)))
      (stream-cons results (rounds-from next-seed))))
  (define (column rounds index)
    (stream-let next ((rounds rounds))
      (let ((result (list-ref (stream-car rounds) index)))
        (cond ((pair? result) (stream-cons (car result) (next (stream-cdr rounds))))
              ((null? result) stream-null)
              ((not result) (next (stream-cdr rounds)))
              (else (%wrong-type 'stream-unfolds "a list or #f from the procedure" result))))))
  (check-procedure 'stream-unfolds procedure)
  (let ((rounds (rounds-from seed)))
    (do ((index (- (length (stream-car rounds)) 1) (- index 1))
         (streams '() (cons (column rounds index) streams)))
        ((< index 0) (apply values streams)))))

;;; Streams from streams

(define (stream-append . streams)
  "A stream of the elements of each stream in turn. It shares the last one."
  (check-streams 'stream-append streams)
  (if (null? streams)
      stream-null
      (stream-let next ((items (car streams)) (later (cdr streams)))
        (cond ((null? later) items)
              ((stream-null? items) (next (car later) (cdr later)))
              (else (stream-cons (stream-car items) (next (stream-cdr items) later)))))))

(define (stream-concat streams)
  "A stream of the elements of each element, in turn, of a stream of streams."
  (check-stream 'stream-concat streams)
  (stream-let next ((items stream-null) (later streams))
    (cond ((stream-pair? items) (stream-cons (stream-car items) (next (stream-cdr items) later)))
          ((not (stream? items)) (%wrong-type 'stream-concat "a stream as each element" items))
          ((stream-null? later) stream-null)
          (else (next (stream-car later) (stream-cdr later))))))

(define (stream-take count stream)
  "A stream of the first so many elements, or of all if there are fewer."
  (check-count 'stream-take count)
  (check-stream 'stream-take stream)
  (stream-let next ((count count) (items stream))
    (if (or (zero? count) (stream-null? items))
        stream-null
        (stream-cons (stream-car items) (next (- count 1) (stream-cdr items))))))

(define (stream-drop count stream)
  "The stream without its first so many elements. It is empty if there are fewer."
  (check-count 'stream-drop count)
  (check-stream 'stream-drop stream)
  (stream-let next ((count count) (items stream))
    (if (or (zero? count) (stream-null? items)) items (next (- count 1) (stream-cdr items)))))

(define (stream-take-while predicate stream)
  "A stream of the elements that come before the first that fails the predicate."
  (check-procedure 'stream-take-while predicate)
  (check-stream 'stream-take-while stream)
  (stream-let next ((items stream))
    (if (and (stream-pair? items) (predicate (stream-car items)))
        (stream-cons (stream-car items) (next (stream-cdr items)))
        stream-null)))

(define (stream-drop-while predicate stream)
  "The stream from its first element that fails the predicate."
  (check-procedure 'stream-drop-while predicate)
  (check-stream 'stream-drop-while stream)
  (stream-let next ((items stream))
    (if (and (stream-pair? items) (predicate (stream-car items))) (next (stream-cdr items)) items)))

(define (stream-filter predicate stream)
  "A stream of the elements that satisfy the predicate."
  (check-procedure 'stream-filter predicate)
  (check-stream 'stream-filter stream)
  (stream-of element (element in stream) (predicate element)))

(define stream-map
  (case-lambda
    ((procedure stream)
     "A stream of the results of calling the procedure on the streams' elements, as long as the \
      shortest of them."
     (check-procedure 'stream-map procedure)
     (check-stream 'stream-map stream)
     (stream-let next ((items stream))
       (if (stream-null? items)
           stream-null
           (stream-cons (procedure (stream-car items)) (next (stream-cdr items))))))
    ((procedure stream . more)
     (check-procedure 'stream-map procedure)
     (check-streams 'stream-map (cons stream more))
     (stream-let next ((streams (cons stream more)))
       (if (all-pairs? streams)
           (stream-cons (apply procedure (map stream-car streams)) (next (map stream-cdr streams)))
           stream-null)))))

(define (stream-zip stream . more)
  "A stream of lists, each with one element of every stream, as long as the shortest of them."
  (check-streams 'stream-zip (cons stream more))
  (apply stream-map list stream more))

(define (stream-scan procedure base stream)
  "A stream of base, and then of each result in turn of (procedure result element)."
  (check-procedure 'stream-scan procedure)
  (check-stream 'stream-scan stream)
  (stream-let next ((result base) (items stream))
    (stream-cons result
                 (if (stream-null? items)
                     stream-null
                     (next (procedure result (stream-car items)) (stream-cdr items))))))

(define (stream-reverse stream)
  "A stream of a finite stream's elements, from the last to the first."
  (check-stream 'stream-reverse stream)
  (stream-let next ((items stream) (reversed stream-null))
    (if (stream-null? items)
        reversed
        (next (stream-cdr items) (stream-cons (stream-car items) reversed)))))

;;; Consumers

(define (stream-fold procedure base stream)
  "Calls (procedure result element) on each element, starting from base, and gives the last result."
  (check-procedure 'stream-fold procedure)
  (check-stream 'stream-fold stream)
  (do ((result base (procedure result (stream-car items)))
       (items stream (stream-cdr items)))
      ((stream-null? items) result)))

(define (stream-for-each procedure stream . more)
  "Calls the procedure on the streams' elements, in order, until the shortest stream ends."
  (check-procedure 'stream-for-each procedure)
  (check-streams 'stream-for-each (cons stream more))
  (if (null? more)
      (do ((items stream (stream-cdr items))) ((stream-null? items))
        (procedure (stream-car items)))
      (do ((streams (cons stream more) (map stream-cdr streams))) ((not (all-pairs? streams)))
        (apply procedure (map stream-car streams)))))

(define (stream-length stream)
  "The number of elements in a finite stream."
  (check-stream 'stream-length stream)
  (do ((items stream (stream-cdr items))
       (count 0 (+ count 1)))
      ((stream-null? items) count)))

(define (stream-ref stream index)
  "The stream's element at the index, counting from zero."
  (check-stream 'stream-ref stream)
  (check-count 'stream-ref index)
  (let next ((items stream) (passed 0))
    (cond ((stream-null? items)
           (%wrong-type 'stream-ref
                        (string-append "an index less than " (number->string passed))
                        index))
          ((= passed index) (stream-car items))
          (else (next (stream-cdr items) (+ passed 1))))))

(define stream->list
  (case-lambda
    ((stream)
     "A list of the stream's elements, or of at most the first so many."
     (check-stream 'stream->list stream)
     (reverse (stream-fold (lambda (elements element) (cons element elements)) '() stream)))
    ((count stream)
     (check-count 'stream->list count)
     (check-stream 'stream->list stream)
     (stream->list (stream-take count stream)))))
