package mpi

import "slices"

// Router sends values to the ranks that they belong to, and keeps its buffers for the next time.
type Router[T any] struct {
	routes []route
	sorted []T
}

type route struct{ index, rank int32 }

// Send notes that the value at an index goes to a rank. It may go to several.
func (r *Router[T]) Send(index, rank int) {
	r.routes = append(r.routes, route{int32(index), int32(rank)})
}

// Exchange delivers what was noted, and returns what came, in room if that is large enough.
func (r *Router[T]) Exchange(c *Comm, values, room []T) []T {
	counts := make([]int32, c.size)
	for _, route := range r.routes {
		counts[route.rank]++
	}
	to, total := Consecutive(counts)
	next := slices.Clone(to.First)
	r.sorted = slices.Grow(r.sorted[:0], total)[:total]
	for _, route := range r.routes {
		r.sorted[next[route.rank]] = values[route.index]
		next[route.rank]++
	}
	r.routes = r.routes[:0]
	c.Meet()
	room, _ = Alltoallv(c, r.sorted, to, room)
	return room
}
