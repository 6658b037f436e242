package mpi

import (
	"encoding/json"
	"math"
	"slices"
	"unsafe"
)

// All ranks call the functions of this file together, and in the same order. Their values hold no pointers.
// Each is a call of MPI's or, in a group with delegates, itself within the node and among the delegates.

// Parts says which part of a slice is each rank's.
type Parts struct{ First, Count []int32 }

// Consecutive returns parts of these counts that follow one another, and their sum.
func Consecutive(counts []int32) (parts Parts, total int) {
	parts = Parts{First: make([]int32, len(counts)), Count: counts}
	for rank, count := range counts {
		parts.First[rank] = int32(total)
		if total += int(count); count < 0 || total > math.MaxInt32 { // MPI would read and write wherever they had wrapped to
			panic("mpi: one exchange holds more than 2³¹ values; use more nodes, or raise " + DelegatesVariable)
		}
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
	switch {
	case c.size == 1:
	case c.node == nil:
		c.lib.call("MPI_Allreduce", c.lib.inPlace, uintptr(start(values)), uintptr(len(values)), c.lib.uint32Type, c.lib.sum, c.handle)
		charge[uint32](c, len(values))
	case c.delegates != nil:
		c.lib.call("MPI_Reduce", c.lib.inPlace, uintptr(start(values)), uintptr(len(values)), c.lib.uint32Type, c.lib.sum, 0, c.node.handle)
		c.delegates.Sum(values)
	default:
		c.lib.call("MPI_Reduce", uintptr(start(values)), 0, uintptr(len(values)), c.lib.uint32Type, c.lib.sum, 0, c.node.handle)
		charge[uint32](c, len(values))
	}
	if c.node != nil {
		c.node.Meet()
		broadcast(c.node, values)
	}
}

// broadcast fills every rank's values with those of rank 0.
func broadcast[T any](c *Comm, values []T) {
	switch {
	case c.size == 1:
	case c.node == nil:
		c.lib.call("MPI_Bcast", uintptr(start(values)), uintptr(len(values)), typeOf[T](c.lib), 0, c.handle)
		if c.rank == 0 {
			charge[T](c, len(values)*(c.size-1))
		}
	default:
		if c.delegates != nil {
			broadcast(c.delegates, values)
		}
		broadcast(c.node, values)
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
	length := []int{len(text)}
	if broadcast(c, length); c.rank != 0 {
		text = make([]byte, length[0])
	}
	if broadcast(c, text); c.rank == 0 {
		return err
	}
	return json.Unmarshal(text, value)
}

// Allgather returns each rank's value.
func Allgather[T any](c *Comm, value T) []T {
	parts, _ := Consecutive(slices.Repeat([]int32{1}, c.size))
	return allgather(c, []T{value}, parts, c.size)
}

// Allgatherv returns the values of all ranks, one rank after another.
func Allgatherv[T any](c *Comm, values []T) ([]T, Parts) {
	parts, total := Consecutive(Allgather(c, int32(len(values))))
	return allgather(c, values, parts, total), parts
}

// allgather goes by way of rank 0. MPI's own passes large parts round a ring, which takes as many steps as there are ranks.
func allgather[T any](c *Comm, values []T, parts Parts, total int) []T {
	if c.size == 1 {
		return values
	}
	all := make([]T, total)
	if c.rank == 0 {
		copy(all, values)
		values = all
	}
	Gatherv(c, values, parts)
	broadcast(c, all)
	return all
}

// Alltoallv sends each rank its part of values. It returns what came, in room if that is large enough.
func Alltoallv[T any](c *Comm, values []T, to Parts, room []T) ([]T, Parts) {
	counts := make([]int32, c.size)
	if c.size > 1 && c.node == nil {
		kind := typeOf[int32](c.lib)
		c.lib.call("MPI_Alltoall", uintptr(start(to.Count)), 1, kind, uintptr(start(counts)), 1, kind, c.handle)
	} else {
		one, _ := Consecutive(slices.Repeat([]int32{1}, c.size))
		AlltoallvKnown(c, to.Count, one, counts, one)
	}
	from, total := Consecutive(counts)
	room = slices.Grow(room[:0], total)[:total]
	AlltoallvKnown(c, values, to, room, from)
	return room, from
}

// AlltoallvKnown is Alltoallv for ranks that know what will come, and have made room for it.
func AlltoallvKnown[T any](c *Comm, values []T, to Parts, room []T, from Parts) {
	switch {
	case c.size == 1:
		copy(Part(room, from, 0), Part(values, to, 0))
	case c.node != nil:
		alltoallvDelegated(c, values, to, room, from)
	default:
		kind := typeOf[T](c.lib)
		c.lib.call("MPI_Alltoallv", uintptr(start(values)), uintptr(start(to.Count)), uintptr(start(to.First)), kind,
			uintptr(start(room)), uintptr(start(from.Count)), uintptr(start(from.First)), kind, c.handle)
		charge[T](c, int(sum(to.Count)-to.Count[c.rank]))
	}
}

// Gather returns on rank 0 the values of all ranks, which each have as many, and elsewhere nil.
func Gather[T any](c *Comm, values []T) []T {
	parts, total := Consecutive(slices.Repeat([]int32{int32(len(values))}, c.size))
	if c.rank != 0 {
		Gatherv(c, values, parts)
		return nil
	}
	all := append(make([]T, 0, total), values...)[:total]
	Gatherv(c, all, parts)
	return all
}

// Gatherv joins the ranks' consecutive parts on rank 0. There, values is the whole, with its own part in place; elsewhere it is the rank's part.
func Gatherv[T any](c *Comm, values []T, parts Parts) {
	switch {
	case c.size == 1:
	case c.node != nil:
		mates, total := Consecutive(c.mates(parts).Count)
		if c.delegates != nil && c.rank != 0 {
			room := scratch.Get().(*[]uint64)
			defer scratch.Put(room)
			values = append(roomIn[T](room, total)[:0], values...)[:total]
		}
		if Gatherv(c.node, values, mates); c.delegates != nil {
			nodes, _ := Consecutive(c.byNode(parts.Count))
			Gatherv(c.delegates, values, nodes)
		}
	case c.rank == 0:
		kind := typeOf[T](c.lib)
		c.lib.call("MPI_Gatherv", c.lib.inPlace, 0, kind, uintptr(start(values)), uintptr(start(parts.Count)), uintptr(start(parts.First)), kind, 0, c.handle)
	default:
		kind := typeOf[T](c.lib)
		c.lib.call("MPI_Gatherv", uintptr(start(values)), uintptr(len(values)), kind, 0, 0, 0, kind, 0, c.handle)
		charge[T](c, len(values))
	}
}

// scatterv is Gatherv the other way, within a node.
func scatterv[T any](c *Comm, values []T, parts Parts) {
	switch kind := typeOf[T](c.lib); {
	case c.size == 1:
	case c.rank == 0:
		c.lib.call("MPI_Scatterv", uintptr(start(values)), uintptr(start(parts.Count)), uintptr(start(parts.First)), kind, c.lib.inPlace, 0, kind, 0, c.handle)
		charge[T](c, len(values)-int(parts.Count[0]))
	default:
		c.lib.call("MPI_Scatterv", 0, 0, 0, kind, uintptr(start(values)), uintptr(len(values)), kind, 0, c.handle)
	}
}
