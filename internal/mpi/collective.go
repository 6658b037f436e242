package mpi

import (
	"encoding/json"
	"slices"
	"unsafe"
)

// All ranks call the functions of this file together, and in the same order. Their values hold no pointers.

// Parts says which part of a slice is each rank's.
type Parts struct{ First, Count []int32 }

// Consecutive returns parts of these counts that follow one another, and their sum.
func Consecutive(counts []int32) (parts Parts, total int) {
	parts = Parts{First: make([]int32, len(counts)), Count: counts}
	for rank, count := range counts {
		parts.First[rank] = int32(total)
		total += int(count)
	}
	return parts, total
}

// Part returns one rank's part of values.
func Part[T any](values []T, parts Parts, rank int) []T {
	return values[parts.First[rank]:][:parts.Count[rank]]
}

func charge[T any](c *Comm, count int) {
	var one T
	c.cost.Sent += count * int(unsafe.Sizeof(one))
}

// Sum replaces each value by its sum over the ranks.
func (c *Comm) Sum(values []uint32) {
	if c.size > 1 {
		c.lib.call("MPI_Allreduce", c.lib.inPlace, uintptr(start(values)), uintptr(len(values)), c.lib.uint32Type, c.lib.sum, c.handle)
		charge[uint32](c, len(values))
	}
}

// Broadcast gives every rank what rank 0 has in *value, which may be anything that JSON holds.
func Broadcast[T any](c *Comm, value *T) error {
	if c.size == 1 {
		return nil
	}
	var text []byte
	var err error
	if c.rank == 0 {
		text, err = json.Marshal(value) // on failure the others get no text, and fail too
	}
	length := uint64(len(text))
	c.lib.call("MPI_Bcast", uintptr(unsafe.Pointer(&length)), 8, c.lib.byteType, 0, c.handle)
	if c.rank != 0 {
		text = make([]byte, length)
	}
	c.lib.call("MPI_Bcast", uintptr(start(text)), uintptr(length), c.lib.byteType, 0, c.handle)
	if c.rank == 0 {
		return err
	}
	return json.Unmarshal(text, value)
}

// Allgather returns each rank's value.
func Allgather[T any](c *Comm, value T) []T {
	if c.size == 1 {
		return []T{value}
	}
	all, kind := make([]T, c.size), typeOf[T](c.lib)
	c.lib.call("MPI_Allgather", uintptr(unsafe.Pointer(&value)), 1, kind, uintptr(start(all)), 1, kind, c.handle)
	charge[T](c, c.size-1)
	return all
}

// Allgatherv returns the values of all ranks, one rank after another.
func Allgatherv[T any](c *Comm, values []T) ([]T, Parts) {
	parts, total := Consecutive(Allgather(c, int32(len(values))))
	if c.size == 1 {
		return values, parts
	}
	all, kind := make([]T, total), typeOf[T](c.lib)
	c.lib.call("MPI_Allgatherv", uintptr(start(values)), uintptr(len(values)), kind,
		uintptr(start(all)), uintptr(start(parts.Count)), uintptr(start(parts.First)), kind, c.handle)
	charge[T](c, len(values)*(c.size-1))
	return all, parts
}

// Alltoallv sends each rank its part of values. It returns what came, in room if that is large enough.
func Alltoallv[T any](c *Comm, values []T, to Parts, room []T) ([]T, Parts) {
	counts := slices.Clone(to.Count)
	if c.size > 1 {
		kind := typeOf[int32](c.lib)
		c.lib.call("MPI_Alltoall", uintptr(start(to.Count)), 1, kind, uintptr(start(counts)), 1, kind, c.handle)
	}
	from, total := Consecutive(counts)
	room = slices.Grow(room[:0], total)[:total]
	AlltoallvKnown(c, values, to, room, from)
	return room, from
}

// AlltoallvKnown is Alltoallv for ranks that know what will come, and have made room for it.
func AlltoallvKnown[T any](c *Comm, values []T, to Parts, room []T, from Parts) {
	if c.size == 1 {
		copy(Part(room, from, 0), Part(values, to, 0))
		return
	}
	kind := typeOf[T](c.lib)
	c.lib.call("MPI_Alltoallv", uintptr(start(values)), uintptr(start(to.Count)), uintptr(start(to.First)), kind,
		uintptr(start(room)), uintptr(start(from.Count)), uintptr(start(from.First)), kind, c.handle)
	for rank, count := range to.Count {
		if rank != c.rank {
			charge[T](c, int(count))
		}
	}
}

// Gatherv joins the ranks' parts on rank 0. There, values is the whole, with its own part in place; elsewhere it is the rank's part.
func Gatherv[T any](c *Comm, values []T, parts Parts) {
	if c.size == 1 {
		return
	}
	kind := typeOf[T](c.lib)
	if c.rank == 0 {
		c.lib.call("MPI_Gatherv", c.lib.inPlace, 0, kind, uintptr(start(values)), uintptr(start(parts.Count)), uintptr(start(parts.First)), kind, 0, c.handle)
		return
	}
	c.lib.call("MPI_Gatherv", uintptr(start(values)), uintptr(len(values)), kind, 0, 0, 0, kind, 0, c.handle)
	charge[T](c, len(values))
}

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
