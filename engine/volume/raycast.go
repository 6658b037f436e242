package volume

import (
	"context"
	"image/color"
	"maps"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
)

// RayCast draws the surface of the scene's level straight from the volume, with one ray a pixel.
// It looks like DrawSurface's picture, and its time does not depend on the number of triangles.
func (r *Renderer) RayCast(ctx context.Context, target *engine.Target, volume *Volume, scene Scene) error {
	s := newShot(volume.Data, scene.Camera, aspectOf(target))
	if err := r.dev.Retarget(&r.rayHits, engine.TargetDesc{Width: target.Width, Height: target.Height, Format: engine.RG32F}); err != nil {
		return err
	}
	if err := r.cast(ctx, r.rayHits, volume, scene, s, mgl64.Vec2{}); err != nil {
		return err
	}
	return r.shade(ctx, target, r.rayHits, s, scene)
}

// Pick returns the nearest point of the scene's surface under a screen position, as view.Camera counts them.
func (r *Renderer) Pick(volume *Volume, scene Scene, x, y, aspect float64) (world mgl64.Vec3, hit bool, err error) {
	if err := r.dev.Retarget(&r.pickHit, engine.TargetDesc{Width: 1, Height: 1, Format: engine.RG32F}); err != nil {
		return world, false, err
	}
	s := newShot(volume.Data, scene.Camera, aspect)
	if err := r.cast(context.Background(), r.pickHit, volume, scene, s, mgl64.Vec2{x, y}); err != nil {
		return world, false, err
	}
	var texel [2]float32
	if err := r.pickHit.Color.Read(data.Bytes(texel[:])); err != nil || texel[0] == 0 {
		return world, false, err
	}
	inEye := mgl64.Vec3{x * s.lens().X(), y * s.lens().Y(), -1}.Mul(float64(texel[0]))
	return mgl64.TransformCoordinate(inEye, volume.Data.Affine.Mul4(inverse(s.voxelToEye))), true, nil
}

// cast fills hits, whose middle is at the screen position centre.
func (r *Renderer) cast(ctx context.Context, hits *engine.Target, volume *Volume, scene Scene, s shot, centre mgl64.Vec2) error {
	box := latticeOf(volume.Data, scene.Region)
	args, err := volume.field(scene.Level, box)
	if err != nil {
		return err
	}
	if !box.hasCells() {
		return hits.Clear(color.Transparent)
	}
	maps.Copy(args, engine.Args{
		"eyeToVoxel": inverse(s.voxelToEye), "gradientToEye": s.rotation.Mul3(gradientToWorld(volume.Data)),
		"lens": s.lens(), "centre": centre, "near": s.near,
	})
	return r.paint(ctx, "volume/raycast.comp", volume.encoding.defines(), hits, args)
}
