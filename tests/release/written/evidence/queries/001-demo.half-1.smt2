(set-logic ALL)
(declare-const x1 Int)
(assert
(let ((t0 (div x1 2)))
(let ((t1 (* t0 t0)))
(let ((t2 (* x1 x1)))
(let ((t3 (+ (* 4 t1) (* (- 1) t2))))
(let ((t4 (<= t3 0)))
(let ((t5 (not t4)))
(and true
 (<= 0 x1 99)
 t5))))))))
(check-sat)
