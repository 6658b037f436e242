package volume

import (
	"errors"
	"maps"
	"math"

	"vitrine/engine"
	"vitrine/engine/data"
)

// encoding says how samples become texels: (sample - origin) × gain, which rises with the voxel's value.
// Integers keep their width and stay exact. Shifting them to unsigned lets the GPU filter them without losing the lowest.
type encoding struct {
	source       data.SampleType
	format       engine.Format
	origin, gain float64
	verbatim     bool // the samples are the texels already
}

func chooseEncoding(source *data.Volume, found *surveyed) encoding {
	finite := found.finite
	e := encoding{source: source.Type, format: engine.R32F, gain: math.Copysign(1, source.Slope)}
	switch size, width := source.Type.Size(), finite.hi-finite.lo; {
	case source.Type.Integer() && width <= math.MaxUint32:
		e.format = map[int]engine.Format{1: engine.R8, 2: engine.R16, 4: engine.R32UI, 8: engine.R32UI}[size]
		if e.gain < 0 {
			e.origin = finite.hi
		} else if finite.lo < 0 || size == 8 {
			e.origin = finite.lo
		}
	case size == 8:
		// Single precision must hold both a small variation on a large offset, and any magnitude.
		if width < math.Abs(finite.lo) {
			e.origin = finite.lo
		}
		// Huge values among ordinary ones are fill values, and may as well become infinite.
		if largest := max(math.Abs(finite.lo-e.origin), math.Abs(finite.hi-e.origin)); largest < 1 || !found.hasOrdinary() {
			_, exponent := math.Frexp(largest)
			e.gain = math.Ldexp(e.gain, min(40-exponent, 1000))
		}
	}
	e.verbatim = e.origin == 0 && e.gain == 1 && e.format.Bytes() == source.Type.Size()
	return e
}

func (e encoding) texel(sample float64) float64 { return (sample - e.origin) * e.gain }

// encode turns as many samples into texels as scratch is long.
func (e encoding) encode(texels, samples []byte, scratch []float64) {
	if e.verbatim {
		copy(texels, samples[:len(scratch)*e.source.Size()])
		return
	}
	e.source.Widen(scratch, samples)
	switch e.format {
	case engine.R8:
		encodeAs(e, texels, scratch)
	case engine.R16:
		encodeAs(e, data.View[uint16](texels), scratch)
	case engine.R32UI:
		encodeAs(e, data.View[uint32](texels), scratch)
	default:
		encodeAs(e, data.View[float32](texels), scratch)
	}
}

func encodeAs[T data.Sample](e encoding, texels []T, samples []float64) {
	for i, sample := range samples {
		texels[i] = T(e.texel(sample))
	}
}

// defines selects the way that field.glsl reads the texels.
func (v *Volume) defines() map[string]any {
	e, defines := v.encoding, map[string]any{"BLOCK": blockSize, "BRICKS": len(v.bricks)}
	switch e.format {
	case engine.R8:
		defines["UNORM"] = "255.0"
	case engine.R16:
		defines["UNORM"] = "65535.0"
	case engine.R32UI:
		defines["WIDE_INTEGERS"] = 1
	}
	return defines
}

// texelOf returns where a value lies among the texels.
func (v *Volume) texelOf(value float64) float64 {
	return v.encoding.texel((value - v.Data.Intercept) / v.Data.Slope)
}

// largestExcess leaves room to add a few in single precision.
const largestExcess = 1e37

// field returns the inputs of field.glsl.
func (v *Volume) field(level float64, box lattice) (engine.Args, error) {
	if math.IsNaN(level) {
		return nil, errors.New("the level is not a number")
	}
	exact := min(max(v.texelOf(level), -math.MaxFloat32), math.MaxFloat32)
	var whole, fraction float64
	if v.Data.Type.Size() < 8 || v.encoding.format != engine.R32F {
		// The nearest texel's value decides its side, whatever undoing the scaling has rounded.
		near := v.encoding.nearest(exact)
		if (near/v.encoding.gain+v.encoding.origin)*v.Data.Slope+v.Data.Intercept >= level {
			exact = min(exact, near)
		} else {
			exact = max(exact, math.Nextafter(near, math.Inf(1)))
		}
		whole, fraction = v.encoding.split(exact)
	} else {
		whole = v.encoding.nearest(exact) // as the samples were rounded
	}
	reach := min(max(v.texelOf(v.Max)-exact, exact-v.texelOf(v.Min)), largestExcess)
	if reach == 0 {
		reach = 1
	}
	args := v.brickArgs()
	maps.Copy(args, engine.Args{
		"clip": Plane{}.inVoxels(v.Data.Affine), "blocks": v.blocks, "lastVoxel": wholeLattice(v.Data).hi, "boxLo": box.lo, "boxHi": box.hi,
		"levelWhole": whole, "levelFraction": fraction, "levelRounded": whole - fraction, "reach": reach,
	})
	return args, nil
}

func (e encoding) nearest(exact float64) float64 {
	if e.format == engine.R32F {
		return float64(float32(exact))
	}
	return math.Round(exact)
}

// split returns the least texel that reaches a level, and how far above the level that is.
func (e encoding) split(exact float64) (whole, fraction float64) {
	if e.format == engine.R32F {
		if whole = e.nearest(exact); whole < exact {
			whole = float64(math.Nextafter32(float32(whole), math.MaxFloat32))
		}
		return whole, 0
	}
	whole = min(max(math.Ceil(exact), 0), math.MaxUint32)
	if fraction = whole - exact; whole > 0 {
		fraction = min(fraction, 1-0x1p-24) // it must not round up to the next texel
	}
	return whole, fraction
}
