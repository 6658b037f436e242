package volume

import (
	"context"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
)

// Pick returns the point that shows at a screen position, as view.Camera counts them:
// that of the nearest surface or, in the other modes, the one that gives the pixel most.
func (r *Renderer) Pick(volume *Volume, scene Scene, x, y, aspect float64) (world mgl64.Vec3, hit bool, err error) {
	if err := r.dev.Retarget(&r.pickHit, engine.TargetDesc{Width: 1, Height: 1, Format: engine.RG32F}); err != nil {
		return world, false, err
	}
	s, layers := newShot(volume, scene.Camera, aspect), scene.layers()
	s.centre, scene.Planes, scene.Background = mgl64.Vec2{x, y}, nil, color.Transparent
	if scene.Mode != Surfaces {
		layers = layers[:1]
	}
	var nearest depth
	for _, layer := range layers {
		if scene.Mode == Surfaces {
			err = r.cast(context.Background(), r.pickHit, volume, scene, layer.Level, s)
		} else {
			err = r.gather(context.Background(), r.pickHit, volume, scene, s)
		}
		if err == nil {
			err = nearest.lower(r.pickHit, 0, 0)
		}
		if err != nil {
			return world, false, err
		}
	}
	return nearest.point(volume, s, x, y), nearest > 0, nil
}

// PickDrawn is Pick for the scene of the last DrawSurface. Unlike rays, it knows of smoothing and of hidden pieces.
func (r *Renderer) PickDrawn(volume *Volume, scene Scene, x, y float64) (world mgl64.Vec3, hit bool, err error) {
	var nearest depth
	for _, hits := range r.meshes.hits[:len(scene.layers())] {
		pixel := func(at float64, size int) int { return min(max(int((at+1)/2*float64(size)), 0), size-1) }
		if err := nearest.lower(hits, pixel(x, hits.Width), pixel(y, hits.Height)); err != nil {
			return world, false, err
		}
	}
	return nearest.point(volume, newShot(volume, scene.Camera, aspectOf(r.meshes.hits[0])), x, y), nearest > 0, nil
}

// depth is a distance in eye space, or 0 for nothing.
type depth float32

// lower takes the depth of a pixel of hits, if that is nearer.
func (d *depth) lower(hits *engine.Target, x, y int) error {
	var texel [2]float32
	err := hits.ReadRows(image.Rect(x, y, x+1, y+1), false, func(_ int, row []byte) { copy(data.Bytes(texel[:]), row) })
	if found := depth(texel[0]); found > 0 && (*d == 0 || found < *d) {
		*d = found
	}
	return err
}

func (d depth) point(volume *Volume, s shot, x, y float64) mgl64.Vec3 {
	inEye := mgl64.Vec3{x * s.lens().X(), y * s.lens().Y(), -1}.Mul(float64(d))
	return mgl64.TransformCoordinate(inEye, volume.Data.Affine.Mul4(inverse(s.voxelToEye)))
}
