// Package volumes is what the panels of a volume share: its copy on the GPU, and their common state.
package volumes

import (
	"context"

	"gioui.org/layout"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/panels"
	"vitrine/panels/kit/orbit"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Shows is the Kind.Shows of a panel of volumes.
var Shows = []data.Kind{data.KindVolume}

// View is a panel's access to its volume.
type View struct {
	Data *data.Volume
	// GPU is nil until the first frame is uploaded. Update renews it and Now.
	GPU    *volume.Volume
	Shared state.Value[state.Volume]
	Now    state.Volume

	env    *panels.Env
	upload *upload
}

type upload struct {
	panels.Async[int, *volume.Volume]
	first    *volume.Volume // gives the defaults, which must not move with the frame
	reported error
}

// Of returns the view of a panel's dataset.
func Of(env *panels.Env) *View {
	v := &View{Data: env.Dataset.Data.(*data.Volume), env: env}
	v.upload = panels.Keep(env.Dataset.Scope, func() *upload {
		return &upload{Async: panels.Async[int, *volume.Volume]{Discard: (*volume.Volume).Release}}
	})
	v.Shared = panels.Shared(env, "volume", v.initial)
	return v
}

func (v *View) initial() state.Volume {
	var middle mgl64.Vec3
	for axis, length := range v.Data.Dims {
		middle[axis] = float64(length / 2)
	}
	s := state.Volume{ColorMap: view.ColorMaps()[0], Crosshair: v.World(middle), Region: v.Data.Extent()}
	if first := v.upload.first; first != nil {
		s.Level, s.Window = first.DefaultLevel, first.DefaultWindow
	}
	return s
}

// Update starts a frame. Until the volume is on the GPU, it fills the panel with the reason and returns false.
func (v *View) Update(gtx layout.Context) bool {
	frame := min(max(v.Shared.Get().Frame, 0), v.Data.Frames-1)
	uploaded := v.upload.OnGPU(v.env.Dataset.Scope, frame, func(ctx context.Context, dev *engine.Device) (*volume.Volume, error) {
		return volume.Upload(ctx, dev, v.Data, frame)
	})
	if v.GPU = uploaded.Value; v.upload.first == nil {
		v.upload.first = v.GPU
	}
	v.Now = v.Shared.Get()
	why := "Sending the volume to the GPU…"
	if uploaded.Err != nil {
		why = uploaded.Err.Error()
		if v.upload.reported == nil {
			v.env.Fail(uploaded.Err)
		}
	}
	if v.upload.reported = uploaded.Err; v.GPU == nil {
		v.env.Theme.Empty(why)(gtx)
	}
	return v.GPU != nil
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
	scale := theme.Scale{Label: label, Min: v.GPU.Min, Max: v.GPU.Max, Histogram: make([]float64, len(v.GPU.Histogram))}
	for i, count := range v.GPU.Histogram {
		scale.Histogram[i] = float64(count)
	}
	return scale
}

// DirectionName returns what lies toward one end of a world axis: an anatomical letter, or the axis' own name.
func (v *View) DirectionName(axis int, positive bool) string {
	switch {
	case !v.Data.Oriented:
		return orbit.XYZ(axis, positive)
	case positive:
		return "RAS"[axis : axis+1]
	}
	return "LPI"[axis : axis+1]
}
