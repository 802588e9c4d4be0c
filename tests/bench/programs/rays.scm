;; A ray tracer: spheres over a chequered floor, with shadows and reflections.
(define-record-type point (vec x y z) point? (x vx) (y vy) (z vz))

(define (v+ a b) (vec (+ (vx a) (vx b)) (+ (vy a) (vy b)) (+ (vz a) (vz b))))
(define (v- a b) (vec (- (vx a) (vx b)) (- (vy a) (vy b)) (- (vz a) (vz b))))
(define (scale k a) (vec (* k (vx a)) (* k (vy a)) (* k (vz a))))
(define (dot a b) (+ (* (vx a) (vx b)) (* (vy a) (vy b)) (* (vz a) (vz b))))
(define (unit a) (scale (/ 1.0 (sqrt (dot a a))) a))

(define-record-type sphere (make-sphere centre radius colour shine) sphere?
  (centre sphere-centre)
  (radius sphere-radius)
  (colour sphere-colour)
  (shine sphere-shine))

(define-record-type ground (make-ground height) ground? (height ground-height))

(define black (vec 0.0 0.0 0.0))
(define epsilon 1e-6)
(define lights (list (cons (vec 5.0 8.0 -3.0) 0.7) (cons (vec -6.0 4.0 0.0) 0.4)))

(define scene
  (cons (make-ground -1.0)
        (map (lambda (n)
               (make-sphere (vec (- (* 0.9 n) 3.1) (* 0.5 (modulo n 3)) (+ 5.0 (modulo (* n 5) 4)))
                            (+ 0.5 (* 0.05 n))
                            (vec (/ n 8.0) 0.5 (- 1.0 (/ n 8.0)))
                            (if (even? n) 0.6 0.0)))
             '(0 1 2 3 4 5 6 7))))

;; How far along the ray the shape is, or #f.
(define (distance-to shape origin direction)
  (define (ahead t) (and (> t epsilon) t))
  (if (sphere? shape)
      (let* ((offset (v- (sphere-centre shape) origin))
             (middle (dot offset direction))
             (radius (sphere-radius shape))
             (discriminant (+ (- (* middle middle) (dot offset offset)) (* radius radius))))
        (and (positive? discriminant)
             (let ((half (sqrt discriminant)))
               (or (ahead (- middle half)) (ahead (+ middle half))))))
      (and (< (vy direction) (- epsilon))
           (ahead (/ (- (ground-height shape) (vy origin)) (vy direction))))))

(define (nearest origin direction)
  (let loop ((shapes scene) (best #f) (least 1e30))
    (if (null? shapes)
        (values best least)
        (let ((t (distance-to (car shapes) origin direction)))
          (if (and t (< t least))
              (loop (cdr shapes) (car shapes) t)
              (loop (cdr shapes) best least))))))

(define (shadowed? origin direction)
  (call/cc (lambda (return)
             (for-each (lambda (shape) (when (distance-to shape origin direction) (return #t))) scene)
             #f)))

;; The normal, the colour and the shine at a place.
(define (surface shape place)
  (if (sphere? shape)
      (values (unit (v- place (sphere-centre shape))) (sphere-colour shape) (sphere-shine shape))
      (values (vec 0.0 1.0 0.0)
              (if (even? (exact (+ (floor (vx place)) (floor (vz place))))) (vec 0.9 0.9 0.9) (vec 0.2 0.2 0.2))
              0.25)))

(define (brightness place normal)
  (apply + 0.1 (map (lambda (light)
                      (let ((toward (unit (v- (car light) place))))
                        (if (shadowed? place toward) 0.0 (* (cdr light) (max 0.0 (dot normal toward))))))
                    lights)))

(define (follow origin direction bounces)
  (let-values (((shape t) (nearest origin direction)))
    (if shape
        (let ((place (v+ origin (scale t direction))))
          (let-values (((normal colour shine) (surface shape place)))
            (v+ (scale (brightness place normal) colour)
                (if (and (> bounces 0) (> shine 0.0))
                    (let ((mirrored (v- direction (scale (* 2.0 (dot direction normal)) normal))))
                      (scale shine (follow place mirrored (- bounces 1))))
                    black))))
        (scale (abs (vy direction)) (vec 0.3 0.5 0.9)))))

(define (render size)
  (let ((image (make-bytevector (* size size) 0)))
    (do ((row 0 (+ row 1))) ((= row size) image)
      (do ((column 0 (+ column 1))) ((= column size))
        (let* ((direction (unit (vec (- (/ (+ column 0.37) size) 0.5) (- 0.5 (/ (+ row 0.41) size)) 1.0)))
               (grey (dot (follow black direction 3) (vec 0.3 0.6 0.1))))
          (bytevector-u8-set! image (+ (* row size) column) (min 255 (exact (round (* 255.0 grey))))))))))

(define (run)
  (let ((image (render 120)))
    (do ((i 0 (+ i 1)) (sum 0 (+ sum (bytevector-u8-ref image i))))
        ((= i (bytevector-length image)) (quotient sum 100)))))
(define expected 12414)
