package loaders

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

// applyGeometry gives a volume the spacing and the orientation that the user states.
func applyGeometry(v *data.Volume, opts Options) error {
	if spacing := opts.Spacing; len(spacing) > 0 {
		if len(spacing) == 1 {
			spacing = slices.Repeat(spacing, 3)
		}
		if len(spacing) != 3 || !(slices.Min(spacing) > 0) || math.IsInf(slices.Max(spacing), 0) {
			return fmt.Errorf("the spacing %v is not valid; give one positive number, or three for x, y and z", spacing)
		}
		v.SetSpacing([3]float64(spacing))
		v.Unspaced = false
	}
	if opts.Unit != "" {
		v.Unit = opts.Unit
	}
	if opts.Orientation == "" {
		return nil
	}
	var axes mgl64.Mat3
	for i, letter := range strings.ToUpper(opts.Orientation) {
		if end := strings.IndexRune("RASLPI", letter); end >= 0 && len(opts.Orientation) == 3 {
			axes.Set(end%3, i, float64(1-2*(end/3)))
		}
	}
	if axes.Det() == 0 {
		return fmt.Errorf("the orientation %q is not valid; give the direction in which x, y and z rise, as in RAS or LPI", opts.Orientation)
	}
	v.Affine, v.Oriented = axes.Mul3(mgl64.Diag3(v.Spacing)).Mat4(), true
	return nil
}
