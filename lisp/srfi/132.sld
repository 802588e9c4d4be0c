;;; SRFI 132, sorting. Every sort is the same stable merge sort, so each takes n log n comparisons
;;; at worst, and n for data that is in order already.
(define-library (srfi 132)
  (reaches nothing)
  (export list-sorted? vector-sorted?
          list-sort (rename list-sort list-stable-sort)
          (rename list-sort list-sort!) (rename list-sort list-stable-sort!)
          vector-sort (rename vector-sort vector-stable-sort)
          vector-sort! (rename vector-sort! vector-stable-sort!)
          list-merge list-merge! vector-merge vector-merge!
          list-delete-neighbor-dups list-delete-neighbor-dups!
          vector-delete-neighbor-dups vector-delete-neighbor-dups!
          vector-find-median vector-find-median! vector-select! vector-separate!)
  (import (foster private primitives)
          (foster private control)
          (only (foster private lists) vector-size)
          (foster private vectors))
  (begin
    (define (checked-list who items)
      (if (list? items) items (%wrong-type who "a list" items)))

    (define (list-sorted? less? items)
      "Whether no element is less than the one before it."
      (or (null? (checked-list 'list-sorted? items))
          (let loop ((previous (car items)) (rest (cdr items)))
            (or (null? rest)
                (and (not (less? (car rest) previous)) (loop (car rest) (cdr rest)))))))

    (define (vector-sorted? less? items . range)
      "Whether no element from start up to end is less than the one before it."
      (let-range 'vector-sorted? range ((start end items))
        (let loop ((i (+ start 1)))
          (or (>= i end)
              (and (not (less? (vector-ref items i) (vector-ref items (- i 1))))
                   (loop (+ i 1)))))))

    (define (merge-into! less? to at a start-a end-a b start-b end-b)
      (cond ((= start-a end-a) (vector-copy! to at b start-b end-b))
            ((= start-b end-b) (vector-copy! to at a start-a end-a))
            (else
             (let loop ((at at)
                        (i start-a) (x (vector-ref a start-a))
                        (j start-b) (y (vector-ref b start-b)))
               (if (less? y x)
                   (let ((j (+ j 1)))
                     (vector-set! to at y)
                     (if (< j end-b)
                         (loop (+ at 1) i x j (vector-ref b j))
                         (vector-copy! to (+ at 1) a i end-a)))
                   (let ((i (+ i 1)))
                     (vector-set! to at x)
                     (if (< i end-a)
                         (loop (+ at 1) i (vector-ref a i) j y)
                         (vector-copy! to (+ at 1) b j end-b))))))))

    (define (insertion-sort! less? items start end)
      (do ((next (+ start 1) (+ next 1))) ((>= next end))
        (let ((element (vector-ref items next)))
          (let sink ((i next))
            (if (and (> i start) (less? element (vector-ref items (- i 1))))
                (begin (vector-set! items i (vector-ref items (- i 1))) (sink (- i 1)))
                (vector-set! items i element))))))

    (define short-run 5)

    ;; Sorts a copy, so that a comparison which raises leaves the user's elements as they were.
    (define (sorted-range less? items start end)
      (let ((result (vector-copy items start end)))
        ;; Both vectors hold the range's elements. They take turns to receive them sorted.
        (let sort! ((to result) (spare (vector-copy result)) (start 0) (end (- end start)))
          (if (<= (- end start) short-run)
              (insertion-sort! less? to start end)
              (let ((middle (quotient (+ start end) 2)))
                (sort! spare to start middle)
                (sort! spare to middle end)
                (if (less? (vector-ref spare middle) (vector-ref spare (- middle 1)))
                    (merge-into! less? to start spare start middle spare middle end)
                    (vector-copy! to start spare start end)))))
        result))

    (define (list-sort less? items)
      "A new list of the elements in order. Equal ones keep the order that they had."
      (let ((all (list->vector (checked-list 'list-sort items))))
        (vector->list (sorted-range less? all 0 (vector-length all)))))

    (define (vector-sort less? items . range)
      "A new vector of the elements from start up to end, in order. Equal ones keep the order \
       that they had."
      (let-range 'vector-sort range ((start end items))
        (sorted-range less? items start end)))

    (define (vector-sort! less? items . range)
      "Puts the elements from start up to end in order. Equal ones keep the order that they had."
      (let-range 'vector-sort! range ((start end items))
        (vector-copy! items start (sorted-range less? items start end))))

    (define (splice! less? a b)
      (let ((head (cons #f '())))
        (let loop ((last head) (a a) (b b))
          (cond ((null? a) (set-cdr! last b))
                ((null? b) (set-cdr! last a))
                ((less? (car b) (car a)) (set-cdr! last b) (loop b a (cdr b)))
                (else (set-cdr! last a) (loop a (cdr a) b))))
        (cdr head)))

    (define (list-merge less? a b)
      "A new sorted list of the elements of two sorted lists. Of equal elements, the first \
       list's come first."
      (splice! less?
               (list-copy (checked-list 'list-merge a))
               (list-copy (checked-list 'list-merge b))))

    (define (list-merge! less? a b)
      "Like list-merge, but made of the two lists' own pairs."
      (splice! less? (checked-list 'list-merge! a) (checked-list 'list-merge! b)))

    (define (vector-merge less? a b . ranges)
      "A new sorted vector of the elements of two sorted vectors, or of a range of each."
      (let-range 'vector-merge ranges ((start-a end-a a) (start-b end-b b))
        (let ((result (make-vector (+ (- end-a start-a) (- end-b start-b)))))
          (merge-into! less? result 0 a start-a end-a b start-b end-b)
          result)))

    (define (vector-merge! less? to a b . options)
      "Like vector-merge, into a vector, from the index that comes before the ranges, or from 0."
      (let ((at (if (pair? options) (car options) 0)))
        (let-range 'vector-merge! (if (pair? options) (cdr options) '())
                   ((start-a end-a a) (start-b end-b b))
          (check-room 'vector-merge! to at (+ (- end-a start-a) (- end-b start-b)))
          (merge-into! less? to at a start-a end-a b start-b end-b))))

    (define (unlink-repeats! same? items)
      (let loop ((kept items))
        (cond ((or (null? kept) (null? (cdr kept))) items)
              ((same? (car kept) (cadr kept)) (set-cdr! kept (cddr kept)) (loop kept))
              (else (loop (cdr kept))))))

    (define (list-delete-neighbor-dups same? items)
      "A new list of the first element of each run of elements that are the same."
      (unlink-repeats! same? (list-copy (checked-list 'list-delete-neighbor-dups items))))

    (define (list-delete-neighbor-dups! same? items)
      "Like list-delete-neighbor-dups, but made of the list's own pairs."
      (unlink-repeats! same? (checked-list 'list-delete-neighbor-dups! items)))

    (define (pack-unique! same? items start end)
      (let loop ((kept start) (i (+ start 1)))
        (cond ((>= i end) (min (+ kept 1) end))
              ((same? (vector-ref items kept) (vector-ref items i)) (loop kept (+ i 1)))
              (else (vector-set! items (+ kept 1) (vector-ref items i))
                    (loop (+ kept 1) (+ i 1))))))

    (define (vector-delete-neighbor-dups same? items . range)
      "A new vector of the first element of each run of elements that are the same, from start \
       up to end."
      (let-range 'vector-delete-neighbor-dups range ((start end items))
        (let ((copy (vector-copy items start end)))
          (vector-copy copy 0 (pack-unique! same? copy 0 (- end start))))))

    (define (vector-delete-neighbor-dups! same? items . range)
      "Like vector-delete-neighbor-dups, but packs the result from start on, and returns its end."
      (let-range 'vector-delete-neighbor-dups! range ((start end items))
        (pack-unique! same? items start end)))

    ;; Orders the range as less than, the same as, and greater than the element at `pivot`, and
    ;; returns the bounds of the middle part. The pivot is never compared with itself, so that part
    ;; is not empty even if the user passed <= for <.
    (define (partition! less? items start end pivot)
      (swap! items start pivot)
      (let ((value (vector-ref items start)))
        (let loop ((low start) (i (+ start 1)) (high end))
          (cond ((= i high) (values low high))
                ((less? (vector-ref items i) value)
                 (swap! items low i)
                 (loop (+ low 1) (+ i 1) high))
                ((less? value (vector-ref items i))
                 (swap! items i (- high 1))
                 (loop low i (- high 1)))
                (else (loop low (+ i 1) high))))))

    ;; The index of a pivot that has three tenths of the range on each side of it, at least.
    (define (median-of-medians! less? items start end)
      (let gather ((group start) (medians start))
        (if (< group end)
            (let ((group-end (min (+ group 5) end)))
              (insertion-sort! less? items group group-end)
              (swap! items medians (quotient (+ group group-end) 2))
              (gather group-end (+ medians 1)))
            (let ((middle (quotient (+ start medians) 2)))
              (place! less? items start medians middle)
              middle))))

    ;; Brings to the index `at` the element that a sort would, with none greater before it and none
    ;; less after it. A cheap pivot that fails to shed a quarter of the range is followed by a sure
    ;; one, so the time is linear at worst.
    (define (place! less? items start end at)
      (let narrow ((start start) (end end) (careful? #f))
        (if (<= (- end start) short-run)
            (insertion-sort! less? items start end)
            (let-values (((low high)
                          (partition! less? items start end
                                      (if careful?
                                          (median-of-medians! less? items start end)
                                          (quotient (+ start end) 2)))))
              (define (go-on from to)
                (narrow from to (and (not careful?) (> (* 4 (- to from)) (* 3 (- end start))))))
              (cond ((< at low) (go-on start low))
                    ((>= at high) (go-on high end)))))))

    (define (vector-select! less? items k . range)
      "The element that would be k places after start if the range were sorted. It may reorder \
       the range."
      (let-range 'vector-select! range ((start end items))
        (let ((at (+ start (check-index 'vector-select! k 0 (- end start 1)))))
          (place! less? items start end at)
          (vector-ref items at))))

    (define (vector-separate! less? items k . range)
      "Moves the k least elements of the range to its beginning, in no particular order."
      (let-range 'vector-separate! range ((start end items))
        (when (< 0 (check-index 'vector-separate! k 0 (- end start)) (- end start))
          (place! less? items start end (+ start k)))))

    (define (average a b)
      (/ (+ a b) 2))

    ;; `ranked` gives the element of a rank.
    (define (median size ranked otherwise mean)
      (let ((half (quotient size 2)))
        (cond ((= size 0) otherwise)
              ((odd? size) (ranked half))
              (else ((if (pair? mean) (car mean) average) (ranked (- half 1)) (ranked half))))))

    (define (vector-find-median less? items otherwise . mean)
      "The middle element in sorted order, the mean of the middle two, or otherwise if there is \
       none."
      (let* ((size (vector-size 'vector-find-median items))
             (copy (vector-copy items)))
        (median size (lambda (k) (vector-select! less? copy k)) otherwise mean)))

    (define (vector-find-median! less? items otherwise . mean)
      "Like vector-find-median, but it leaves the vector sorted."
      (let ((size (vector-size 'vector-find-median! items)))
        (vector-sort! less? items)
        (median size (lambda (k) (vector-ref items k)) otherwise mean)))))
