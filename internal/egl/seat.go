package egl

import (
	"slices"
	"sync/atomic"
)

var seat, seats atomic.Int32

// TakeSeat says that this process is one of several that share the machine, and which, from 0. Its contexts then go to a GPU of its own,
// as far as there are enough.
func TakeSeat(place, of int) {
	seat.Store(int32(place))
	seats.Store(int32(of))
}

type device[Display any] struct {
	display  Display
	vendor   string
	software bool
}

// inTurn puts a seat's GPU first. Drivers list their GPUs before the software renderer. Only those of the first one's driver
// are dealt out, which leaves out a server's console chip, and a card that a second driver lists again.
func inTurn[Display any](all []device[Display], seat, seats int) []device[Display] {
	gpus := slices.DeleteFunc(slices.Clone(all), func(d device[Display]) bool { return d.software || d.vendor != all[0].vendor })
	if len(gpus) == 0 {
		return all
	}
	// Where ranks must share, neighbours do.
	return append([]device[Display]{gpus[seat*len(gpus)/max(seats, len(gpus))]}, all...)
}
