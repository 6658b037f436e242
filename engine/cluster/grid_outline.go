package cluster

import (
	"math"
	"slices"

	"vitrine/engine/data"
	"vitrine/engine/volume"
	"vitrine/internal/mpi"
	"vitrine/internal/parallel"
)

// outline polls the voxels that the workbench would, so the defaults are its own on any number of ranks.
func (p *gridPiece) outline(comm *mpi.Comm) volume.Outline {
	held, first, own := p.whole, p.brick.First, p.bricks.own(p.rank)
	held.Dims, held.Samples = p.brick.Dims, p.brick.samples
	answers := volume.Poll(p.whole.Dims, func(x, y, z int) float64 {
		if own.within(extent{[3]int{x, y, z}, [3]int{1, 1, 1}}).voxels() == 0 {
			return 0
		}
		return held.At(0, x-first[0], y-first[1], z-first[2])
	})
	layers := make([][2]float64, held.Dims[2])
	parallel.Each(len(layers), func(z int) { layers[z] = finiteRange(&held, z) })
	comm.Meet()
	comm.Sum(data.View[uint32](data.Bytes(answers))) // the bits of each come from one rank
	span := join(mpi.Allgather(comm, join(layers)))
	if span[0] > span[1] {
		span = [2]float64{}
	}
	return volume.OutlineOf(span[0], span[1], answers)
}

var noRange = [2]float64{math.MaxFloat64, -math.MaxFloat64}

func finiteRange(v *data.Volume, z int) [2]float64 {
	size := v.Dims[0] * v.Dims[1] * v.Type.Size()
	span := sampleRanges[v.Type](v.Samples[z*size:][:size])
	if span == noRange {
		return span
	}
	a, b := span[0]*v.Slope+v.Intercept, span[1]*v.Slope+v.Intercept
	return [2]float64{min(a, b), max(a, b)}
}

var sampleRanges = [...]func([]byte) [2]float64{
	data.SampleUint8: sampleRange[uint8], data.SampleInt8: sampleRange[int8], data.SampleUint16: sampleRange[uint16], data.SampleInt16: sampleRange[int16],
	data.SampleUint32: sampleRange[uint32], data.SampleInt32: sampleRange[int32], data.SampleUint64: sampleRange[uint64], data.SampleInt64: sampleRange[int64],
	data.SampleFloat32: sampleRange[float32], data.SampleFloat64: sampleRange[float64],
}

func sampleRange[T data.Sample](raw []byte) [2]float64 {
	finite, samples := func(sample T) bool { return sample*0 == 0 }, data.View[T](raw)
	first := slices.IndexFunc(samples, finite)
	if first < 0 {
		return noRange
	}
	lo, hi := samples[first], samples[first]
	for _, sample := range samples[first:] {
		if (sample < lo || sample > hi) && finite(sample) {
			lo, hi = min(lo, sample), max(hi, sample)
		}
	}
	return [2]float64{float64(lo), float64(hi)}
}

func join(spans [][2]float64) [2]float64 {
	all := noRange
	for _, span := range spans {
		all = [2]float64{min(all[0], span[0]), max(all[1], span[1])}
	}
	return all
}
