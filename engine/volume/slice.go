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

// DrawSlice draws a slice, and over it that of each finer part of the same volume.
func (r *Renderer) DrawSlice(ctx context.Context, target *engine.Target, volume *Volume, slice Slice, parts ...*Volume) error {
	if err := r.paintSlice(ctx, target, volume, slice, 1); err != nil {
		return err
	}
	slice.Background = color.Transparent
	for _, part := range parts {
		if err := r.paintSlice(ctx, target, part, slice, 1, "OVER"); err != nil {
			return err
		}
	}
	return nil
}

// Overlay says how a second volume lies over a slice.
type Overlay struct {
	Opacity float64
	// Labels gives each whole number but 0 a colour of its own, with no interpolation.
	Labels bool
	// Otherwise ColorMap spans Window, and what is below that is clear.
	Window   [2]float64
	ColorMap string
}

// DrawOverlay draws the same plane of the world through another volume, over a slice that is in the target.
func (r *Renderer) DrawOverlay(ctx context.Context, target *engine.Target, volume *Volume, under Slice, overlay Overlay) error {
	slice := Slice{
		Origin: under.Origin, Right: under.Right, Up: under.Up, Smooth: under.Smooth,
		Window: overlay.Window, ColorMap: overlay.ColorMap, Background: color.Transparent,
	}
	kind := "OVERLAY"
	if overlay.Labels {
		kind, slice.Smooth, slice.Window = "LABELS", false, [2]float64{0, 1}
	}
	return r.paintSlice(ctx, target, volume, slice, mgl64.Clamp(overlay.Opacity, 0, 1), "OVER", kind)
}

func (r *Renderer) paintSlice(ctx context.Context, target *engine.Target, volume *Volume, slice Slice, opacity float64, switches ...string) error {
	level, width := mgl64.Clamp(slice.Window[0], volume.Min, volume.Max), 0.0
	if slice.Contour && slice.Level > volume.Min && slice.Level <= volume.Max {
		level, width = slice.Level, cmp.Or(slice.ContourWidth, 1.5)
	}
	args, err := r.windowArgs(volume, slice.Window, slice.ColorMap, level, wholeLattice(volume.Data))
	if err != nil {
		return err
	}
	toVoxel, defines := inverse(volume.Data.Affine), volume.defines()
	for _, name := range switches {
		defines[name] = 1
	}
	maps.Copy(args, engine.Args{
		"origin":      mgl64.TransformCoordinate(slice.Origin, toVoxel),
		"pixelRight":  mgl64.TransformNormal(slice.Right, toVoxel).Mul(2 / float64(target.Width)),
		"pixelUp":     mgl64.TransformNormal(slice.Up, toVoxel).Mul(2 / float64(target.Height)),
		"interpolate": slice.Smooth, "contourWidth": width, "opacity": opacity,
		"toValue":      [2]float64{volume.Data.Slope / volume.encoding.gain, level},
		"contourColor": rgba(slice.ContourColor, amber), "background": rgba(slice.Background, color.Black),
	})
	return r.paint(ctx, "volume/slice.comp", defines, target, args)
}

// windowArgs returns the inputs of window.glsl. Shaders work with values less a level; any nearby will do.
func (r *Renderer) windowArgs(volume *Volume, window [2]float64, colorMap string, level float64, box lattice) (engine.Args, error) {
	level = mgl64.Clamp(level, volume.Min, volume.Max)
	args, err := volume.field(level, box)
	if err != nil {
		return nil, err
	}
	lo, hi := volume.texelOf(window[0]), volume.texelOf(window[1])
	args["windowStart"], args["windowGain"] = lo-volume.texelOf(level), math.Copysign(min(1/math.Abs(hi-lo), largestExcess), hi-lo)
	args["colorMap"], err = r.colorMap(colorMap)
	return args, err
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
