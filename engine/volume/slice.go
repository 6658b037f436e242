package volume

import (
	"cmp"
	"context"
	"image/color"
	"maps"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
)

// Slice is a picture of a plane through a volume.
type Slice struct {
	// Origin is the world position of the picture's centre. Right and Up lead from there to its right and top edges.
	Origin, Right, Up mgl64.Vec3
	// Window is the values at the two ends of ColorMap, which is one of view.ColorMaps.
	Window   [2]float64
	ColorMap string
	// Smooth interpolates between voxels.
	Smooth bool
	// Contour draws the line where the surface of Level cuts the plane.
	Contour      bool
	Level        float64
	ContourColor color.Color // nil is amber
	ContourWidth float64     // in pixels; 0 is 1.5
	// Background shows outside the volume and where it holds NaN. Nil is black.
	Background color.Color
}

var amber = color.NRGBA{R: 255, G: 184, B: 64, A: 255}

// DrawSlice draws a slice.
func (r *Renderer) DrawSlice(ctx context.Context, target *engine.Target, volume *Volume, slice Slice) error {
	// The shader works with values less a level; without a contour, any level nearby will do.
	level, contour := slice.Level, slice.Contour && slice.Level > volume.Min && slice.Level <= volume.Max
	if !contour {
		level = mgl64.Clamp(slice.Window[0], volume.Min, volume.Max)
	}
	args, err := volume.field(level, wholeLattice(volume.Data))
	if err != nil {
		return err
	}
	if args["colorMap"], err = r.colorMap(slice.ColorMap); err != nil {
		return err
	}
	width := 0.0
	if contour {
		width = cmp.Or(slice.ContourWidth, 1.5)
	}
	toVoxel := inverse(volume.Data.Affine)
	lo, hi := volume.texelOf(slice.Window[0]), volume.texelOf(slice.Window[1])
	maps.Copy(args, engine.Args{
		"origin":      mgl64.TransformCoordinate(slice.Origin, toVoxel),
		"pixelRight":  mgl64.TransformNormal(slice.Right, toVoxel).Mul(2 / float64(target.Width)),
		"pixelUp":     mgl64.TransformNormal(slice.Up, toVoxel).Mul(2 / float64(target.Height)),
		"windowStart": lo - volume.texelOf(level), "windowGain": math.Copysign(min(1/math.Abs(hi-lo), largestExcess), hi-lo),
		"interpolate": slice.Smooth, "contourWidth": width,
		"contourColor": rgba(slice.ContourColor, amber), "background": rgba(slice.Background, color.Black),
	})
	return r.paint(ctx, "volume/slice.comp", volume.encoding.defines(), target, args)
}

// inverse inverts an affine map of any scale, where Mat4.Inv takes a small determinant for 0.
func inverse(affine mgl64.Mat4) mgl64.Mat4 {
	scale := 1 / math.Cbrt(math.Abs(affine.Mat3().Det()))
	normalise := mgl64.Scale3D(scale, scale, scale)
	return normalise.Mul4(affine).Inv().Mul4(normalise)
}

func (r *Renderer) colorMap(name string) (*engine.Texture, error) {
	if texture := r.colorMaps[name]; texture != nil {
		return texture, nil
	}
	colors := view.ColorMap(name)
	texture, err := r.dev.NewTexture(engine.TextureDesc{Width: len(colors), Height: 1})
	if err != nil {
		return nil, err
	}
	r.colorMaps[name] = texture
	return texture, texture.Write(data.Bytes(colors[:]))
}
