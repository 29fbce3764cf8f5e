// Package cache keeps finished, immutable results within a budget of bytes.
package cache

import (
	"container/list"
	"context"
	"sync"

	"kernellab/internal/base/memory"
	"kernellab/internal/base/sched"
)

// entryBytes is what an entry costs beside its value.
const entryBytes = 512

// Cache drops the least recently used results first. It is safe for concurrent use.
type Cache struct {
	mu           sync.Mutex
	budget, used int
	entries      map[any]*entry // keys of every comparable type share one budget
	recent       list.List
}

type entry struct {
	done   chan struct{}
	id     *byte // names the value to the memory budget, without keeping it alive
	value  any   // nil until computed, and for ever after a failure
	bytes  int
	place  *list.Element
	forget func()
}

// New returns an empty cache.
func New(budget int) *Cache { return &Cache{budget: budget, entries: map[any]*entry{}} }

// Bytes returns the memory in use.
func (c *Cache) Bytes() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

// Get returns key's value, computing it if need be. Callers who want the same key at
// once share one computation; if that fails or is cancelled, the next tries for itself.
// The value counts against the memory budget for as long as the job, or its lab, holds it.
func Get[K comparable, V any](ctx context.Context, c *Cache, key K, compute func() (V, error)) (value V, err error) {
	for {
		c.mu.Lock()
		e, found := c.entries[key]
		if !found {
			e = &entry{done: make(chan struct{}), id: new(byte), forget: func() { delete(c.entries, key) }}
			c.entries[key] = e
			c.mu.Unlock()
			var finished any
			size := 0
			defer func() { c.finish(e, finished, size) }()
			if value, err = compute(); err != nil {
				return value, err
			}
			finished, size = value, memory.Size(value)
			return value, sched.Hold(ctx, e.id, int64(size))
		}
		if e.value != nil {
			c.recent.MoveToFront(e.place)
			c.mu.Unlock()
			return e.value.(V), sched.Hold(ctx, e.id, int64(e.bytes))
		}
		c.mu.Unlock()
		err = sched.Wait(ctx, func() {
			select {
			case <-e.done:
			case <-ctx.Done():
			}
		})
		if err != nil {
			return value, err
		}
		if e.value != nil {
			return e.value.(V), sched.Hold(ctx, e.id, int64(e.bytes))
		}
	}
}

func (c *Cache) finish(e *entry, value any, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer close(e.done)
	if value != nil {
		e.value, e.bytes = value, size+entryBytes
	}
	if value == nil || e.bytes > c.budget {
		e.forget()
		return
	}
	e.place = c.recent.PushFront(e)
	c.used += e.bytes
	c.evictTo(c.budget)
}

// Resize changes the budget.
func (c *Cache) Resize(budget int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.budget = budget
	c.evictTo(budget)
}

// Clear drops every finished result.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.evictTo(0)
}

func (c *Cache) evictTo(bytes int) {
	for c.used > bytes {
		oldest := c.recent.Remove(c.recent.Back()).(*entry)
		c.used -= oldest.bytes
		oldest.forget()
	}
}
