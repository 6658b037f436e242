package grid

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

var lengthUnits = map[string]struct {
	picometres float64
	spellings  string
}{
	"pm": {1, "picometer"}, "Å": {100, `angstrom å \u00c5 \u212b`}, "nm": {1e3, "nanometer"},
	"µm": {1e6, `micron micrometer um μm \u00b5m`}, "mm": {1e9, "millimeter"}, "cm": {1e10, "centimeter"},
	"in": {254e8, "inch inche"}, "m": {1e12, "meter"}, "km": {1e15, "kilometer"},
}

// Unit returns the symbol of a unit of length, or "" for none.
func Unit(name string) string {
	name = strings.Trim(name, `" `)
	spelling := strings.TrimSuffix(strings.Replace(strings.ToLower(name), "metre", "meter", 1), "s")
	if slices.Contains([]string{"", "pixel", "px", "none", "?", "???"}, spelling) {
		return ""
	}
	for symbol, unit := range lengthUnits {
		if slices.Contains(strings.Fields(unit.spellings), spelling) {
			return symbol
		}
	}
	return name
}

// SetUnits takes the units of a placed volume's world axes, and brings all into the first.
func SetUnits(v *data.Volume, names ...string) {
	factors := [3]float64{1, 1, 1}
	for axis, name := range names[:min(len(names), 3)] {
		if axis == 0 {
			v.Unit = Unit(name)
		} else if from, to := lengthUnits[Unit(name)].picometres, lengthUnits[v.Unit].picometres; from*to > 0 {
			factors[axis] = from / to
		}
	}
	if !v.Unspaced {
		v.Affine = mgl64.Scale3D(factors[0], factors[1], factors[2]).Mul4(v.Affine)
		v.Spacing[0], v.Spacing[1], v.Spacing[2] = mgl64.Extract3DScale(v.Affine)
	}
}
