package smo

import "testing"

func TestAFullCacheStaysWithinItsBudget(t *testing.T) {
	const budget = 4 << 20
	for _, n := range []int{1000, 2800, 4100, 5574, 9000} {
		var c columns
		c.reset(nil, n, budget)
		for range c.capacity {
			c.allocate()
		}
		held := 0
		for _, slab := range c.slabs {
			held += 8 * cap(slab)
		}
		if held > budget+8*slabValues {
			t.Errorf("columns of %d values take %d bytes, with a budget of %d", n, held, budget)
		}
	}
}
