package volumes

import (
	"context"
	"image/color"

	"vitrine/engine"
	"vitrine/engine/marks"
	"vitrine/engine/volume"
)

// Light tints the voxels of a mask, which may be nil, in a picture of a slice.
func (v *View) Light(ctx context.Context, target *engine.Target, lit *marks.Mask, s volume.Slice) error {
	centre := v.Index(s.Origin)
	return lit.Draw(ctx, target, marks.Light{
		Centre: centre, Right: v.Index(s.Origin.Add(s.Right)).Sub(centre), Up: v.Index(s.Origin.Add(s.Up)).Sub(centre),
		Color: color.NRGBA{R: 255, G: 60, B: 170, A: 150}, // in no colour map, and not the contour's amber
	})
}
