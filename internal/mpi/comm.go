package mpi

import (
	"os"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Comm is a group of ranks. One goroutine at a time uses it; Dup makes another for another goroutine.
type Comm struct {
	lib        *library // nil in a world of one
	handle     handle
	rank, size int
	cost       *Cost
	layout     *layout
	// Node is nil unless there are several nodes and some have several ranks. Only a node's first rank has delegates.
	node, delegates *Comm
}

// Cost is what communication has taken of one rank.
type Cost struct {
	Waited time.Duration // for other ranks to arrive
	Sent   int           // bytes to other ranks
}

// Alone returns a world of one rank, which needs no MPI.
func Alone() *Comm {
	return &Comm{size: 1, cost: &Cost{}, layout: &layout{nodes: Parts{First: []int32{0}, Count: []int32{1}}, seats: 1}}
}

// Rank returns this process's place in the group, from 0.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.size }

// TakeCost returns the cost since it was last called.
func (c *Comm) TakeCost() (cost Cost) {
	cost, *c.cost = *c.cost, Cost{}
	return cost
}

// Dup returns the same group with traffic of its own. All ranks call it together.
func (c *Comm) Dup() *Comm {
	if c.size == 1 {
		return Alone()
	}
	var made handle
	c.lib.call("MPI_Comm_dup", c.handle, uintptr(unsafe.Pointer(&made)))
	return c.lib.comm(made).delegate(c.layout)
}

// Finalize leaves the job. All ranks call it on what Init returned, as the last thing before they end with success.
func (c *Comm) Finalize() {
	if c.lib == nil {
		return
	}
	for _, kind := range c.lib.types.Range { // or MPICH warns of a leak
		c.lib.call("MPI_Type_free", uintptr(unsafe.Pointer(new(kind.(handle)))))
	}
	// Over TCP, MPICH 4.0 can hang here for good, and a batch job would use up its time. It does so less after a quiet moment.
	if c.Meet(); c.lib.constants == mpich && c.layout.seats < c.size {
		time.Sleep(200 * time.Millisecond)
	}
	defer time.AfterFunc(inquest, func() { os.Exit(0) }).Stop()
	c.lib.call("MPI_Finalize")
}

// Meet waits for all ranks, mostly asleep. MPI's blocking calls spin, so it goes ahead of those that ranks reach at different times.
func (c *Comm) Meet() {
	if c.size == 1 {
		return
	}
	if c.node != nil {
		if c.node.Meet(); c.delegates != nil {
			c.delegates.Meet()
		}
		c.node.Meet()
		return
	}
	start := time.Now()
	var request handle
	c.lib.call("MPI_Ibarrier", c.handle, uintptr(unsafe.Pointer(&request)))
	c.await(&request)
	c.cost.Waited += time.Since(start)
}

// Barrier waits for all ranks, spinning, so that they leave it together.
func (c *Comm) Barrier() {
	if c.size > 1 {
		c.lib.call("MPI_Barrier", c.handle)
	}
}

// await naps for a small share of the time waited so far, which bounds both the delay and the load.
func (c *Comm) await(request *handle) {
	const eager, share, longestNap = 100 * time.Microsecond, 24, 20 * time.Millisecond
	const tries = 4 // one test may advance a collective by one round only
	done := new(int32)
	for start := time.Now(); ; {
		for range tries {
			c.lib.call("MPI_Test", uintptr(unsafe.Pointer(request)), uintptr(unsafe.Pointer(done)), c.lib.noStatus)
			if *done != 0 {
				return
			}
		}
		if waited := time.Since(start); waited > eager {
			nap := unix.NsecToTimespec(int64(min(waited/share, longestNap)))
			_ = unix.Nanosleep(&nap, nil) // time.Sleep rounds up to a millisecond; waking early is harmless
		}
	}
}

// Post sends a message to rank 0, from another rank.
func (c *Comm) Post(message []byte) {
	var request handle
	c.lib.call("MPI_Isend", uintptr(start(message)), uintptr(len(message)), c.lib.byteType, 0, 0, c.handle, uintptr(unsafe.Pointer(&request)))
	c.await(&request)
	runtime.KeepAlive(message)
}

// Collect copies a posted message to the start of room, which must hold it, and reports whether there was one.
func (c *Comm) Collect(room []byte) bool {
	if c.size == 1 {
		return false
	}
	var found int32
	for range 2 { // the first probe may only move the message in
		// It goes on past errors, to hear who is left.
		if c.lib.try("MPI_Iprobe", c.lib.anySource, 0, c.handle, uintptr(unsafe.Pointer(&found)), c.lib.noStatus) == 0 && found != 0 {
			return c.lib.try("MPI_Recv", uintptr(start(room)), uintptr(len(room)), c.lib.byteType, c.lib.anySource, 0, c.handle, c.lib.noStatus) == 0
		}
	}
	return false
}

// start gives an empty slice an address of its own, as MPICH refuses equal buffers even where nothing is sent.
func start[T any](values []T) unsafe.Pointer {
	if len(values) == 0 {
		return unsafe.Pointer(new(uint64))
	}
	return unsafe.Pointer(&values[0])
}
