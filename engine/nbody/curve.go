package nbody

import (
	"slices"

	"vitrine/engine/particles"
	"vitrine/internal/mpi"
	"vitrine/internal/parallel"
)

const curveBits = 10 // an axis

// hilbert returns a cell's place along the Hilbert curve, by Skilling's method.
func hilbert(x, y, z uint32) (key uint32) {
	for bit := uint32(1) << (curveBits - 1); bit > 1; bit >>= 1 {
		lower := bit - 1
		if x&bit != 0 {
			x ^= lower
		}
		x, y = unfold(x, y, bit)
		x, z = unfold(x, z, bit)
	}
	for shift := curveBits - 1; shift >= 0; shift-- {
		key = key<<3 | x>>shift&1<<2 | y>>shift&1<<1 | z>>shift&1
	}
	for shift := 1; shift < 32; shift *= 2 { // the bits are in Gray code
		key ^= key >> shift
	}
	return key
}

// unfold reflects the bits of x below bit, or exchanges them with another axis'.
func unfold(x, other, bit uint32) (_, _ uint32) {
	swapped := (x ^ other) & (bit - 1)
	if other&bit != 0 {
		return x ^ (bit - 1), other
	}
	return x ^ swapped, other ^ swapped
}

// shareOut cuts the curve into equal stretches, by a sample, and returns the bodies of this rank's.
func (s *Simulation) shareOut(bodies []body) []body {
	ranks := s.comm.Size()
	if ranks == 1 {
		return bodies
	}
	mesh := s.Plan.Mesh
	corner := mesh.Corner.Add(s.Plan.Drift.Mul(s.Time - s.Plan.Time))
	scale := (1 << curveBits) / (mesh.Cell * float64(slices.Max(mesh.Cells[:])))
	const batch = 1 << 14
	keys := make([]uint32, len(bodies))
	parallel.Runs(len(bodies), batch, func(first, end int) {
		for i := first; i < end; i++ {
			var cell [3]uint32
			for axis, x := range bodies[i].position {
				cell[axis] = uint32(min(max((float64(x)-corner[axis])*scale, 0), 1<<curveBits-1))
			}
			keys[i] = hilbert(cell[0], cell[1], cell[2])
		}
	})
	var sample []uint32
	limit := particles.SampleLimit(max(8192, 64*ranks), s.Plan.Count)
	for i := range bodies {
		if bodies[i].tag.InSample(limit) {
			sample = append(sample, keys[i])
		}
	}
	s.comm.Meet()
	sample, _ = mpi.Allgatherv(s.comm, sample)
	slices.Sort(sample)
	cuts := make([]uint32, ranks-1)
	for i := range cuts {
		cuts[i] = sample[(i+1)*len(sample)/ranks]
	}
	for i, key := range keys {
		rank, _ := slices.BinarySearch(cuts, key)
		s.router.Send(i, rank)
	}
	return s.router.Exchange(s.comm, bodies, nil)
}
