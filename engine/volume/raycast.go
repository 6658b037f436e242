package volume

import (
	"context"
	"image/color"
	"maps"

	"vitrine/engine"
)

// RayCast draws a scene straight from the volume, with one ray a pixel.
// Surfaces look as in DrawSurface's picture, and their time does not depend on the number of triangles.
//
// Over a transparent background the picture is premultiplied. In the Direct mode, those of regions that
// share their faces, laid over each other from the back, make the picture of the whole.
func (r *Renderer) RayCast(ctx context.Context, target *engine.Target, volume *Volume, scene Scene) error {
	s := newShot(volume, scene.Camera, aspectOf(target))
	if scene.Mode != Surfaces {
		return r.gather(ctx, target, volume, scene, s)
	}
	for i, layer := range scene.layers() {
		if err := r.dev.Retarget(&r.rays.hits[i], engine.TargetDesc{Width: target.Width, Height: target.Height, Format: engine.RG32F}); err != nil {
			return err
		}
		if err := r.cast(ctx, r.rays.hits[i], volume, scene, layer.Level, s); err != nil {
			return err
		}
	}
	return r.shade(ctx, target, &r.rays, volume, scene, s)
}

// cast fills hits with those of one level.
func (r *Renderer) cast(ctx context.Context, hits *engine.Target, volume *Volume, scene Scene, level float64, s shot) error {
	box := volume.lattice(scene.Region)
	args, err := volume.field(level, box)
	if err != nil {
		return err
	}
	if !box.hasCells() {
		return hits.Clear(color.Transparent)
	}
	maps.Copy(args, s.rayArgs(volume, scene.Clip))
	args["capped"] = scene.Cap
	return r.paint(ctx, "volume/raycast.comp", volume.defines(), hits, args)
}

// rayArgs returns the inputs of ray.glsl, and what lights a gradient.
func (s shot) rayArgs(volume *Volume, clip Plane) engine.Args {
	return engine.Args{
		"eyeToVoxel": inverse(s.voxelToEye), "gradientToEye": s.rotation.Mul3(gradientToWorld(volume.Data)),
		"lens": s.lens(), "centre": s.centre, "near": s.near, "clip": clip.inVoxels(volume.Data.Affine),
	}
}
