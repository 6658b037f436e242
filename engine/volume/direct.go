package volume

import (
	"context"
	"image/color"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
)

// Mode is a way to show a volume in 3D.
type Mode string

// The modes.
const (
	Surfaces Mode = ""        // where the values cross the levels
	Direct   Mode = "volume"  // as a glowing, absorbing medium, by a transfer function
	Maximum  Mode = "maximum" // the greatest value along each ray, by the window and the colour map
)

// Planes are three slices along the voxel axes, shown in 3D by the scene's colour map. Nothing clips them.
type Planes struct {
	Crossing  mgl64.Vec3 // in the world
	Window    [2]float64
	RimColors [3]color.NRGBA
}

// drawPlanes fills a target, which is made to fit, with the colour and the depth of the scene's planes.
func (r *Renderer) drawPlanes(ctx context.Context, planes **engine.Target, like *engine.Target, volume *Volume, scene Scene, s shot) error {
	if err := r.dev.Retarget(planes, engine.TargetDesc{Width: like.Width, Height: like.Height, Format: engine.RGBA32F}); err != nil {
		return err
	}
	args, err := r.windowArgs(volume, scene.Planes.Window, scene.ColorMap, scene.Planes.Window[0], volume.lattice(scene.Region))
	if err != nil {
		return err
	}
	var rims [3]mgl64.Vec4
	for axis, c := range scene.Planes.RimColors {
		rims[axis] = rgba(c, nil)
	}
	maps.Copy(args, s.rayArgs(volume, Plane{}))
	args["crossing"], args["rimColors"] = mgl64.TransformCoordinate(scene.Planes.Crossing, inverse(volume.Data.Affine)), rims
	return r.paint(ctx, "volume/planes.comp", volume.defines(), *planes, args)
}

// gather runs direct.comp, for a picture or, into pickHit, for a depth.
func (r *Renderer) gather(ctx context.Context, target *engine.Target, volume *Volume, scene Scene, s shot) error {
	defines, box := volume.defines(), volume.lattice(scene.Region)
	defines["ENTRIES"], defines["PLANES"] = transferEntries, 0
	window := [2]float64{min(scene.Window[0], scene.Window[1]), max(scene.Window[0], scene.Window[1])}
	if scene.Mode == Maximum {
		defines["MAXIMUM"] = 1
	} else {
		if err := r.transfer.load(r.dev, scene.Transfer); err != nil {
			return err
		}
		window = r.transfer.stops.span()
	}
	if scene.EachLit {
		defines["EACH_LIT"] = 1
	}
	if target == r.pickHit {
		defines["PICK"] = 1
	}
	if !box.hasCells() {
		return target.Clear(orElse(scene.Background, color.Black))
	}
	args, err := r.windowArgs(volume, window, scene.ColorMap, window[0], box)
	if err != nil {
		return err
	}
	if scene.Planes != nil {
		if err := r.drawPlanes(ctx, &r.rays.planes, target, volume, scene, s); err != nil {
			return err
		}
		defines["PLANES"], args["planes"] = 1, r.rays.planes.Color
	}
	maps.Copy(args, s.rayArgs(volume, scene.Clip))
	args["stride"] = sampleStride(volume, scene, target.Height)
	args["transfer"], args["visible"], args["background"] = r.transfer.texture, r.transfer.visible, rgba(scene.Background, color.Black)
	return r.paint(ctx, "volume/direct.comp", defines, target, args)
}

// sampleStride is the distance between a ray's samples in voxels. It grows once pixels are wider than voxels.
func sampleStride(volume *Volume, scene Scene, height int) float64 {
	pixel := 2 * view.Lens * scene.Camera.Distance / float64(height) / slices.Max(volume.Data.Spacing[:])
	if height == 1 { // a pick
		pixel = 1
	}
	if scene.Coarse {
		return 0.7 * mgl64.Clamp(pixel, 2, 4)
	}
	return 0.7 * mgl64.Clamp(pixel, 1, 4)
}

// transferTable is the last used transfer function, on the GPU.
type transferTable struct {
	stops   Transfer
	texture *engine.Texture
	visible [2]float64
}

func (t *transferTable) load(dev *engine.Device, stops Transfer) (err error) {
	if len(stops) == 0 {
		stops = Transfer{{}}
	}
	if slices.Equal(t.stops, stops) {
		return nil
	}
	if t.texture == nil {
		if t.texture, err = dev.NewTexture(engine.TextureDesc{Width: transferEntries, Height: 1, Format: engine.RGBA32F}); err != nil {
			return err
		}
	}
	entries, visible := stops.table()
	t.stops, t.visible = slices.Clone(stops), visible
	return t.texture.Write(data.Bytes(entries))
}
