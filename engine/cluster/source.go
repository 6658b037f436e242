// Package cluster renders a running simulation, or a volume, across MPI ranks.
//
// Each rank simulates, partitions, renders and composites on a goroutine for each, so the stages overlap.
// Rank 0 decides what happens next, broadcasts that as an order, and serves the viewers.
package cluster

import (
	"context"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/engine/layer"
	"vitrine/engine/nbody"
	"vitrine/internal/mpi"
)

// Starter makes a rank's Source. All ranks call it together, and the device and the group are then the source's own.
type Starter func(context.Context, *engine.Device, *mpi.Comm) (Source, error)

// Source is one rank's end of what a run shows. All ranks call Publish together, and so the methods of a stepper or a follower.
type Source interface {
	// About leaves Ranks out. Its Origin says what else the source is.
	About() link.About
	Progress() link.Progress
	// Publish copies out the present state, so that steps can go on while it is drawn.
	Publish() (Share, error)
}

// stepper is a Source whose steps the run takes.
type stepper interface {
	Step(context.Context, nbody.Physics) error
	// Snapshot returns the whole state on rank 0.
	Snapshot() (*data.Particles, error)
}

// follower is a Source that takes its steps by itself.
type follower interface {
	// Follow passes steering on and, in a short while, says what has happened.
	Follow(following) (news, error)
	Close()
}

type following struct {
	// Fetch gives up the present state for a later one.
	Fetch bool
	Set   []wire.Setting
}

type news struct {
	fresh      bool // there is a state to publish
	parameters []wire.Parameter
	ended      *link.EndError
}

// Share is what one rank had of a state, wherever in space that lies.
type Share interface {
	// Partition trades it for what lies in the rank's box. All ranks call it together.
	Partition(*mpi.Comm) Piece
}

// Piece is what lies in one rank's box.
type Piece interface {
	// Order lists the ranks so that no box hides a part of an earlier one from the eye.
	Order(eye mgl64.Vec3) []int
	Load() link.Load
	// Describe fills in the boxes, and the colour map's span or the grid.
	Describe(*link.Caption)
	Draw(context.Context, *engine.Device, link.View, *layer.Layer) error
}

var rankColors = []color.NRGBA{
	{0x5b, 0xa4, 0xff, 0xff}, {0xff, 0xa0, 0x4d, 0xff}, {0x6c, 0xd9, 0x7a, 0xff}, {0xff, 0x6b, 0x8e, 0xff},
	{0xb7, 0x8c, 0xff, 0xff}, {0xf0, 0xdc, 0x5a, 0xff}, {0x4d, 0xd9, 0xd4, 0xff}, {0xc9, 0xa0, 0x86, 0xff},
}

// RankColor returns the colour that stands for a rank.
func RankColor(rank int) color.NRGBA { return rankColors[rank%len(rankColors)] }
