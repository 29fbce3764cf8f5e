package smo

import "slices"

// chooser picks working sets. Each keeps the newest free variables of the last, which stops
// the solver from zigzagging between sets, and adds the worst violators and a spread of others.
type chooser struct {
	rows       []int // oldest first
	member     []bool
	bias       float64 // as the last working set saw it
	at         int     // how far addViolators has come
	candidates []candidate
}

type candidate struct {
	violation float64
	row       int
}

func (c *chooser) next(s *Solver, active []int) []int {
	for _, i := range c.rows {
		c.member[i] = false
	}
	c.rows = slices.DeleteFunc(c.rows, func(i int) bool {
		low, high := s.box(i)
		return s.Beta[i] == low || s.Beta[i] == high
	})
	c.rows = slices.Delete(c.rows, 0, max(len(c.rows)-setSize/2, 0))
	for _, i := range c.rows {
		c.member[i] = true
	}
	c.addViolators(s, active, (setSize-len(c.rows))*3/5)
	c.addWorst(s, active, 1, (setSize-len(c.rows))/2)
	c.addWorst(s, active, -1, setSize-len(c.rows))
	return c.rows
}

func (c *chooser) add(i int) { c.rows, c.member[i] = append(c.rows, i), true }

// addViolators adds the next count violators, however slight. The worst ones alone lie close
// together in few dimensions, and a handful of steps would satisfy them all.
func (c *chooser) addViolators(s *Solver, active []int, count int) {
	rises, falls := count/2, count/2
	for left := len(active); left > 0 && rises+falls > 0; left-- {
		c.at++
		if c.at >= len(active) {
			c.at = 0
		}
		i := active[c.at]
		switch low, high := s.box(i); {
		case c.member[i]:
		case rises > 0 && s.g[i] > c.bias+s.Tolerance/2 && s.Beta[i] < high:
			rises--
			c.add(i)
		case falls > 0 && s.g[i] < c.bias-s.Tolerance/2 && s.Beta[i] > low:
			falls--
			c.add(i)
		}
	}
}

// addWorst adds the count variables with the highest gradients that can rise (direction 1), or the lowest that can fall (−1).
func (c *chooser) addWorst(s *Solver, active []int, direction float64, count int) {
	c.candidates = c.candidates[:0]
	for _, i := range active {
		low, high := s.box(i)
		if !c.member[i] && (direction > 0 && s.Beta[i] < high || direction < 0 && s.Beta[i] > low) {
			c.candidates = append(c.candidates, candidate{direction * s.g[i], i})
		}
	}
	for _, worst := range worstViolators(c.candidates, count) {
		c.add(worst.row)
	}
}

// worstViolators moves the count highest to the front, in linear time, by Hoare's selection.
func worstViolators(c []candidate, count int) []candidate {
	if count >= len(c) {
		return c
	}
	for left, right := 0, len(c)-1; left < right; {
		pivot, i, j := c[count].violation, left, right
		for i <= j {
			for c[i].violation > pivot {
				i++
			}
			for c[j].violation < pivot {
				j--
			}
			if i <= j {
				c[i], c[j] = c[j], c[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			left = i
		}
		if count < i {
			right = j
		}
	}
	return c[:count]
}
