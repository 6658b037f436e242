package mpi

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"unsafe"
)

// DelegatesVariable names the environment variable that has each machine count as so many nodes, each with a delegate.
const DelegatesVariable = "VITRINE_DELEGATES"

// layout says where the ranks of a group run. Those of a node have consecutive numbers, and the first is its delegate.
type layout struct {
	nodes       Parts // of the ranks
	home        int   // this rank's node
	seat, seats int   // among the ranks of this machine
}

// Nodes returns the number of ranks on each node. Ranks are numbered node by node.
func (c *Comm) Nodes() []int {
	nodes := make([]int, len(c.layout.nodes.Count))
	for i, count := range c.layout.nodes.Count {
		nodes[i] = int(count)
	}
	return nodes
}

// Node returns the group of this rank's node and the number that its first rank has here, or nil where there are no delegates.
// Whoever uses this group uses that one.
func (c *Comm) Node() (node *Comm, first int) {
	return c.node, int(c.layout.nodes.First[c.layout.home])
}

// Seat returns this rank's place among those of its machine, from 0, and their number.
func (c *Comm) Seat() (seat, seats int) { return c.layout.seat, c.layout.seats }

// place numbers the ranks of a world node by node, however the launcher dealt them out. Rank 0 stays what it is.
func place(world *Comm) (*Comm, error) {
	groups := 1
	if text := os.Getenv(DelegatesVariable); text != "" {
		var err error
		if groups, err = strconv.Atoi(text); err != nil || groups < 1 {
			return nil, fmt.Errorf("%s must be a number from 1 up, and is %q", DelegatesVariable, text)
		}
	}
	lib := world.lib
	var made handle
	lib.call("MPI_Comm_split_type", world.handle, lib.shared, uintptr(world.rank), lib.noInfo, uintptr(unsafe.Pointer(&made)))
	machine, first := lib.comm(made), []int32{int32(world.rank)}
	broadcast(machine, first)

	own := int64(first[0])<<32 | int64(machine.rank%groups)
	all := Allgather(world, own)
	slices.Sort(all)
	var counts []int32
	for i := range all {
		if i == 0 || all[i] != all[i-1] {
			counts = append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	l := &layout{home: slices.Index(slices.Compact(all), own), seat: machine.rank, seats: machine.size}
	l.nodes, _ = Consecutive(counts)
	return world.split(0, l.home).delegate(l), nil
}

// split makes a group of the ranks that give the same colour, ordered by key and then as they were.
func (c *Comm) split(color, key int) *Comm {
	var made handle
	c.lib.call("MPI_Comm_split", c.handle, uintptr(color), uintptr(key), uintptr(unsafe.Pointer(&made)))
	part := c.lib.comm(made)
	part.cost = c.cost
	return part
}

// delegate has a group's traffic between nodes go through their delegates, where that makes a difference.
func (c *Comm) delegate(l *layout) *Comm {
	c.layout, c.cost = l, &Cost{}
	if nodes := len(l.nodes.Count); nodes > 1 && nodes < c.size {
		c.node = c.split(l.home, 0)
		if others := c.split(min(c.node.rank, 1), 0); c.node.rank == 0 {
			c.delegates = others
		}
	}
	return c
}

// mates returns the parts that belong to the ranks of this node.
func (c *Comm) mates(parts Parts) Parts {
	return Parts{Part(parts.First, c.layout.nodes, c.layout.home), Part(parts.Count, c.layout.nodes, c.layout.home)}
}

// byNode joins the consecutive parts of each node's ranks.
func (c *Comm) byNode(counts []int32) []int32 {
	sums := make([]int32, len(c.layout.nodes.Count))
	for node := range sums {
		sums[node] = sum(Part(counts, c.layout.nodes, node))
	}
	return sums
}

func sum(counts []int32) (total int32) {
	for _, count := range counts {
		total += count
	}
	return total
}
