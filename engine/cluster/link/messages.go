// Package link joins rank 0 of a run to its viewers. Each viewer steers the one run, and has a camera of its own.
package link

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/engine/nbody"
	"vitrine/engine/particles"
	"vitrine/engine/view"
)

// View is what a viewer wants to see.
type View struct {
	Camera view.Camera
	Size   image.Point
	particles.Look
	Grid GridLook `json:",omitzero"`
	// Moving asks for lighter frames. The others are lossless.
	Moving bool
	// Tint colours each rank's layer by the rank.
	Tint bool
	// Alone is one more than the only rank to show; 0 shows all.
	Alone int
}

// The bounds of a view.
const (
	MostSide     = 8192
	MostPixels   = 4096 * 2400
	MostExposure = 12
)

// Fit shrinks a size to what a view may have.
func Fit(size image.Point) image.Point {
	x, y := float64(max(size.X, 1)), float64(max(size.Y, 1))
	scale := min(1, MostSide/max(x, y), math.Sqrt(MostPixels/(x*y)))
	return image.Pt(max(int(x*scale), 1), max(int(y*scale), 1))
}

// Command is what a viewer asks for. What is not set stays as it is.
type Command struct {
	// View always gets a frame in answer, even if it is the same as before.
	View     *View          `json:",omitempty"`
	Paused   *bool          `json:",omitempty"`
	Serial   *bool          `json:",omitempty"`
	Physics  *nbody.Physics `json:",omitempty"`
	Set      *wire.Setting  `json:",omitempty"` // a parameter that a simulation has declared
	Step     bool           `json:",omitempty"` // pause, and take one step
	Snapshot bool           `json:",omitempty"`
	Stop     bool           `json:",omitempty"`
	// Taken is the number of further frames that the viewer is done with.
	Taken int `json:",omitempty"`
}

// Origin says where a run's states come from.
type Origin int

// The origins.
const (
	Stepped  Origin = iota // the run's own simulation
	Still                  // a file, which has one state
	Attached               // a user's simulation, which pausing does not hold up
)

// About is what never changes in a run.
type About struct {
	Source  string // a path, as the ranks were given it
	Options string `json:",omitempty"` // how it was loaded, as JSON
	Origin  Origin
	// Grid is nil for particles, and has no outline. It and Particles are as at the start.
	Grid      *Grid `json:",omitempty"`
	Particles int
	Bounds    data.Box
	Mesh      [3]int
	Gravity   float64
	Step      int           // at the start
	Time      float64       // at the start
	Physics   nbody.Physics // at the start
	// Parameters are those that a user's simulation has declared, as at the start.
	Parameters []wire.Parameter `json:",omitempty"`
	Ranks      []Process
}

// Camera returns the camera that shows the run as it starts.
func (a *About) Camera(aspect float64) view.Camera {
	camera := view.Camera{Azimuth: mgl64.DegToRad(-72), Elevation: mgl64.DegToRad(52)}
	if g := a.Grid; g != nil && g.Flat() {
		camera = camera.LookFrom(g.Affine.Col(slices.Index(g.Dims[:], 1)).Vec3())
	} else if g != nil && !g.Simulated {
		camera = view.DefaultCamera()
	} else if g != nil {
		camera.Azimuth, camera.Elevation = mgl64.DegToRad(-60), mgl64.DegToRad(22)
	}
	return camera.Fit(a.Bounds.Min, a.Bounds.Max, aspect)
}

// OfTheSimulation follows the number of a rank that is a user's, and not the run's.
const OfTheSimulation = " of the simulation"

// Explain adds to the error of a run that is lost or has failed that the user's simulation is none the worse for it.
func (a *About) Explain(err error) error {
	end, told := errors.AsType[*EndError](err)
	ours := errors.Is(err, ErrLost) || told && end.Failed && !strings.Contains(end.Reason, OfTheSimulation)
	if a.Origin != Attached || !ours {
		return err
	}
	return fmt.Errorf("%w. That does not stop your simulation: attach again, or start another renderer on %s", err, a.Source)
}

// Process says where a rank runs.
type Process struct {
	Host, Device string
	PID          int
	Software     bool
}

// Stage is one of the things that a frame goes through.
type Stage int

// The stages, in order.
const (
	Simulate Stage = iota
	Partition
	Render
	Composite
	Display
	StageCount
)

func (s Stage) String() string {
	return [StageCount]string{"simulate", "partition", "render", "composite", "display"}[s]
}

// Span is one pass of one rank through a stage. Times count from the start of the run.
type Span struct {
	Rank       int
	Stage      Stage
	Start, End time.Duration
	Waited     time.Duration // the part spent waiting for other ranks
	Sent       int           // bytes
}

// Total sums the spans of one stage over all ranks.
type Total struct {
	Count int
	Busy  time.Duration // waiting left out
	Sent  int
}

// Mean returns how long a span was busy, on average, since an earlier total.
func (t Total) Mean(since Total) time.Duration {
	return (t.Busy - since.Busy) / time.Duration(max(t.Count-since.Count, 1))
}

// Progress is how far a simulation is.
type Progress struct {
	Step int
	Time float64
	// EnergyDrift is the relative change since the first step with the present softening.
	EnergyDrift float64
}

// Load is how many particles or voxels a rank has: to simulate or as it got them, in its box, and from other boxes that reach into it.
type Load struct{ Simulated, Boxed, Borrowed int }

// Status is the state of a run, and its measurements.
type Status struct {
	Progress
	Paused, Serial bool
	Physics        nbody.Physics
	// Parameters are those that a user's simulation has declared. Ended says why that has gone, once it has.
	Parameters []wire.Parameter `json:",omitempty"`
	Ended      *EndError        `json:",omitempty"`
	Clock      time.Duration
	Frames     int // composited, for all viewers
	Viewers    int
	Totals     [StageCount]Total
	Loads      []Load
	// Spans are the latest. All that ended before Known are there.
	Spans []Span
	Known time.Duration
}

// Caption tells what a frame is of.
type Caption struct {
	View   View
	Number int // counts the run's frames from 1
	Progress
	Boxes []data.Box // by rank, cut to the bulk of the particles, or in a grid's voxel indexes
	Grid  *Grid      `json:",omitempty"`
	Span  [2]float64 // of the colour map
}

// Frame is a picture of the run.
type Frame struct {
	Caption
	Picture *image.RGBA
	// Lossless and Bytes tell how it travelled.
	Lossless bool
	Bytes    int
}

// EndError says why a run has ended.
type EndError struct {
	Reason string
	// Failed is false where the run was asked to stop.
	Failed bool
}

func (e *EndError) Error() string { return e.Reason }
