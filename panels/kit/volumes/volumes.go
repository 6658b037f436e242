// Package volumes is what the panels of a volume share: its copy on the GPU, and their common state.
package volumes

import (
	"context"
	"math"

	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Shows is the Kind.Shows of a panel of volumes.
var Shows = []data.Kind{data.KindVolume}

// View is a panel's access to its volume.
type View struct {
	Data *data.Volume
	// GPU is nil until the first frame is uploaded. Update renews it and Now.
	GPU *volume.Volume
	// Detail is nil unless GPU is reduced and there is a region; then it holds that at a finer resolution.
	Detail *volume.Volume
	Shared state.Value[state.Volume]
	Now    state.Volume

	env     *panels.Env
	dataset *panels.Dataset
	upload  *upload
}

type upload struct {
	panels.Async[int, *volume.Volume]
	first    *volume.Volume
	typical  map[int]*volume.Volume // by channel
	reported error

	detail     panels.Async[detailKey, *volume.Volume]
	detailHeld detailKey
	detailUsed bool
}

// Of returns the view of a panel's dataset.
func Of(env *panels.Env) *View { return OfDataset(env, env.Dataset) }

// OfDataset returns a panel's view of any volume that is open.
func OfDataset(env *panels.Env, dataset *panels.Dataset) *View {
	v := &View{Data: dataset.Data.(*data.Volume), env: env, dataset: dataset}
	v.upload = panels.Keep(dataset.Scope, func() *upload {
		u := &upload{typical: map[int]*volume.Volume{}}
		u.Discard, u.detail.Discard = (*volume.Volume).Release, (*volume.Volume).Release
		return u
	})
	v.Shared = state.Value[state.Volume]{Store: env.Store(), Key: state.Key(dataset.ID, "volume"), Initial: v.initial}
	return v
}

// First returns the frame that was uploaded first, for a view that must not move with the frame. It may have left the GPU.
func (v *View) First() *volume.Volume { return v.upload.first }

func (v *View) initial() state.Volume {
	var middle mgl64.Vec3
	for axis, length := range v.Data.Dims {
		middle[axis] = float64(length / 2)
	}
	// A body's midline runs through gaps, such as that between the hemispheres.
	across := Dominant(v.Axes().Row(0))
	middle[across] += float64(min(v.Data.Dims[across]/32, 8))
	s := state.Volume{ColorMap: view.ColorMaps()[0], Crosshair: v.World(middle), Region: v.Data.Extent()}
	if first := v.First(); first != nil {
		s.Level, s.Window = first.DefaultLevel, first.DefaultWindow
	}
	return s
}

// Update starts a frame. Until the volume is on the GPU, it fills the panel with the reason and returns false.
func (v *View) Update(gtx layout.Context) bool {
	why := "Sending the volume to the GPU…"
	if err := v.Refresh(); err != nil {
		why = err.Error()
	}
	if v.GPU == nil {
		v.env.Theme.Empty(why)(gtx)
		return false
	}
	v.updateDetail()
	return true
}

// Refresh renews GPU and Now. An error is shown to the user the first time.
func (v *View) Refresh() error {
	frame := min(max(v.Shared.Get().Frame, 0), v.Data.Frames-1)
	uploaded := v.upload.OnGPU(v.dataset.Scope, frame, func(ctx context.Context, dev *engine.Device) (*volume.Volume, error) {
		return volume.Upload(ctx, dev, v.Data, frame)
	})
	if v.GPU = uploaded.Value; v.upload.first == nil {
		v.upload.first = v.GPU
	}
	if uploaded.Err != nil && v.upload.reported == nil {
		v.env.Fail(uploaded.Err)
	}
	v.tuneChannel()
	v.Now, v.upload.reported = v.Shared.Get(), uploaded.Err
	return uploaded.Err
}

// SetWindow sets the values at the ends of the colour map.
func (v *View) SetWindow(window [2]float64) {
	v.Shared.Change("Set the window", func(s *state.Volume) { s.Window = window })
}

// SetColorMap chooses one of view.ColorMaps.
func (v *View) SetColorMap(name string) {
	v.Shared.Change("Choose a colour map", func(s *state.Volume) { s.ColorMap = name })
}

// Dominant returns the axis that a direction runs most nearly along.
func Dominant(direction mgl64.Vec3) (axis int) {
	for i := range direction {
		if math.Abs(direction[i]) > math.Abs(direction[axis]) {
			axis = i
		}
	}
	return axis
}

// Voxel returns the voxel at a place, and whether there is one.
func (v *View) Voxel(world mgl64.Vec3) (voxel [3]int, inside bool) {
	inside = true
	for axis, index := range v.Index(world) {
		voxel[axis] = int(math.Round(index))
		inside = inside && voxel[axis] >= 0 && voxel[axis] < v.Data.Dims[axis]
	}
	return voxel, inside
}

// World returns the place of a voxel index.
func (v *View) World(index mgl64.Vec3) mgl64.Vec3 {
	return mgl64.TransformCoordinate(index, v.Data.Affine)
}

// Index returns the voxel index of a place.
func (v *View) Index(world mgl64.Vec3) mgl64.Vec3 {
	return v.Axes().Inv().Mul3x1(world.Sub(v.Data.Affine.Col(3).Vec3()).Mul(1 / v.Data.Spacing[0]))
}

// Axes returns the steps along the voxel axes as columns, in units of the first, so that any size of voxel inverts.
func (v *View) Axes() mgl64.Mat3 { return v.Data.Affine.Mat3().Mul(1 / v.Data.Spacing[0]) }

// ValueScale returns a slider's scale over the volume's values and their histogram.
func (v *View) ValueScale(label string) theme.Scale {
	return ScaleOf(label, v.GPU.Min, v.GPU.Max, v.GPU.Histogram)
}

// DirectionName returns what lies toward one end of a world axis: an anatomical letter, or the axis' own name.
func (v *View) DirectionName(axis int, positive bool) string {
	return Directions(v.Data.Oriented)(axis, positive)
}
