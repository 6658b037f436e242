package mpi

import (
	"slices"
	"sync"
	"unsafe"
)

// alltoallvDelegated has the ranks of a node trade directly, and hand all else to their delegate.
// Two nodes then exchange one message each way, however many ranks they have.
func alltoallvDelegated[T any](c *Comm, values []T, to Parts, room []T, from Parts) {
	AlltoallvKnown(c.node, values, c.mates(to), room, c.mates(from))

	// counts has a row for what this rank sends to other nodes, and one for what it gets from them.
	counts := slices.Concat(to.Count, from.Count)
	leaving, coming := counts[:c.size], counts[c.size:]
	clear(Part(leaving, c.layout.nodes, c.layout.home))
	clear(Part(coming, c.layout.nodes, c.layout.home))
	counts = Gather(c.node, counts)

	a, b := scratch.Get().(*[]uint64), scratch.Get().(*[]uint64)
	defer scratch.Put(a)
	defer scratch.Put(b)
	var arrived []T
	if c.delegates != nil {
		arrived = forward(c, values, to, counts, a, b)
	} else {
		Gatherv(c.node, pack(roomIn[T](a, int(sum(leaving))), values, Parts{to.First, leaving}), Parts{})
		arrived = roomIn[T](b, int(sum(coming)))
		c.node.Meet()
		scatterv(c.node, arrived, Parts{})
	}
	for rank, count := range coming {
		arrived = arrived[copy(room[from.First[rank]:][:count], arrived):]
	}
}

// forward is the delegate's part. Counts has the two rows of each rank of its node. What it returns starts with its own share.
func forward[T any](c *Comm, values []T, to Parts, counts []int32, a, b *[]uint64) []T {
	mates, nodes := c.node.size, len(c.layout.nodes.Count)
	leaving, coming := make([]int32, 0, mates*c.size), make([]int32, 0, mates*nodes)
	given, taken := make([]int32, mates), make([]int32, mates) // by each mate
	out, in := make([]int32, nodes), make([]int32, nodes)      // for each node
	for mate := range mates {
		sends, gets := counts[2*mate*c.size:][:c.size], c.byNode(counts[(2*mate+1)*c.size:][:c.size])
		leaving, coming = append(leaving, sends...), append(coming, gets...)
		given[mate], taken[mate] = sum(sends), sum(gets)
		for node, count := range c.byNode(sends) {
			out[node] += count
			in[node] += gets[node]
		}
	}
	givenParts, outTotal := Consecutive(given)
	gathered := roomIn[T](a, outTotal)
	pack(gathered, values, Parts{to.First, leaving[:c.size]})
	Gatherv(c.node, gathered, givenParts)

	// By sender and then receiver becomes by receiver and then sender, which is how they are handed out at the other end.
	outgoing := roomIn[T](b, outTotal)
	eachBlock(leaving, c.size, func(byRow, byColumn, count int) { copy(outgoing[byColumn:], gathered[byRow:][:count]) })
	outParts, _ := Consecutive(out)
	inParts, inTotal := Consecutive(in)
	incoming := roomIn[T](a, inTotal)
	AlltoallvKnown(c.delegates, outgoing, outParts, incoming, inParts)

	sorted := roomIn[T](b, inTotal)
	eachBlock(coming, nodes, func(byRow, byColumn, count int) { copy(sorted[byRow:], incoming[byColumn:][:count]) })
	takenParts, _ := Consecutive(taken)
	c.node.Meet()
	scatterv(c.node, sorted, takenParts)
	return sorted
}

// eachBlock tells where each block of a table starts if they are stored row by row, and column by column.
func eachBlock(counts []int32, columns int, visit func(byRow, byColumn, count int)) {
	rows, _ := Consecutive(counts)
	byColumn := 0
	for column := range columns {
		for i := column; i < len(counts); i += columns {
			visit(int(rows.First[i]), byColumn, int(counts[i]))
			byColumn += int(counts[i])
		}
	}
}

// pack copies parts of values to room, one after another.
func pack[T any](room, values []T, parts Parts) []T {
	room = room[:0]
	for rank := range parts.Count {
		room = append(room, Part(values, parts, rank)...)
	}
	return room
}

// scratch is a pool so that the room for one large exchange, such as the first, is not held for good.
var scratch = sync.Pool{New: func() any { return new([]uint64) }}

func roomIn[T any](words *[]uint64, count int) []T {
	var one T
	*words = slices.Grow((*words)[:0], count*int(unsafe.Sizeof(one))/8+1)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*words))), count)
}
