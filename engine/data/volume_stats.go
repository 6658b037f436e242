package data

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/internal/parallel"
)

// VolumeStats sums up a frame's values, leaving out NaN. With no other values they are NaN.
type VolumeStats struct {
	Min, Max, Mean float64
	// Centroid is the mean voxel index, weighted by value less Min; unweighted if all values are equal.
	Centroid mgl64.Vec3
	NaNs     int
}

// moments are sums over voxels. Values count from a base, so that a large offset costs no precision.
type moments struct {
	lo, hi, count, sum float64
	indexes, weighted  mgl64.Vec3
}

// Stats reads a whole frame, on all cores.
func (v *Volume) Stats(frame int) VolumeStats {
	base := v.At(frame, 0, 0, 0)
	if math.IsNaN(base) || math.IsInf(base, 0) {
		base = 0
	}
	layers := make([]moments, v.Dims[2])
	parallel.Each(len(layers), func(z int) { layers[z] = v.layerMoments(frame, z, base) })
	all := layers[0]
	for _, layer := range layers[1:] {
		all.add(layer)
	}
	stats := VolumeStats{Min: all.lo, Max: all.hi, Mean: base + all.sum/all.count, NaNs: v.Voxels() - int(all.count)}
	if all.lo < all.hi {
		floor := all.lo - base
		stats.Centroid = all.weighted.Sub(all.indexes.Mul(floor)).Mul(1 / (all.sum - floor*all.count))
	} else {
		stats.Centroid = all.indexes.Mul(1 / all.count)
	}
	if all.count == 0 {
		stats.Min, stats.Max = math.NaN(), math.NaN()
	}
	return stats
}

func (v *Volume) layerMoments(frame, z int, base float64) moments {
	layer := moments{lo: math.Inf(1), hi: math.Inf(-1)}
	row := make([]float64, v.Dims[0])
	for y := range v.Dims[1] {
		v.Values(row, frame, 0, y, z)
		lo, hi := layer.lo, layer.hi
		var count, sum, xs, weighted float64
		for x, value := range row {
			if math.IsNaN(value) {
				continue
			}
			if value < lo {
				lo = value
			}
			if value > hi {
				hi = value
			}
			count++
			sum += value - base
			xs += float64(x)
			weighted += float64(x) * (value - base)
		}
		layer.add(moments{lo, hi, count, sum,
			mgl64.Vec3{xs, count * float64(y), count * float64(z)},
			mgl64.Vec3{weighted, sum * float64(y), sum * float64(z)}})
	}
	return layer
}

func (m *moments) add(other moments) {
	m.lo, m.hi = min(m.lo, other.lo), max(m.hi, other.hi)
	m.count += other.count
	m.sum += other.sum
	m.indexes = m.indexes.Add(other.indexes)
	m.weighted = m.weighted.Add(other.weighted)
}
