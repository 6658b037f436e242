package volume

import (
	"context"
	"math"
	"slices"
	"sync"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// blockSize is the edge of a block in cells. A block includes the voxels on all its faces.
const blockSize = 8

// interval is the range of some samples. It is empty while lo is above hi.
type interval struct {
	lo, hi float64
	hasNaN bool
}

var emptyInterval = interval{lo: math.Inf(1), hi: math.Inf(-1)}

func (in *interval) include(other interval) {
	if other.lo < in.lo {
		in.lo = other.lo
	}
	if other.hi > in.hi {
		in.hi = other.hi
	}
	in.hasNaN = in.hasNaN || other.hasNaN
}

// surveyed is the ranges of a frame's samples.
type surveyed struct {
	dims   [3]int // in blocks
	blocks []interval
	finite interval
}

// hasOrdinary says whether some block ends on a sample that is neither 0 nor huge.
func (s *surveyed) hasOrdinary() bool {
	ordinary := func(sample float64) bool { return sample != 0 && math.Abs(sample) < 0x1p64 }
	return slices.ContainsFunc(s.blocks, func(block interval) bool { return ordinary(block.lo) || ordinary(block.hi) })
}

// onAllCores is parallel.For, pausing between rounds so that the device's thread can run urgent jobs.
func onAllCores(ctx context.Context, dev *engine.Device, n int, body func(i int)) error {
	for first, round := 0, 4*parallel.Cores; first < n; first += round {
		if err := dev.Yield(ctx); err != nil {
			return err
		}
		parallel.Each(min(round, n-first), func(i int) { body(first + i) })
	}
	return nil
}

func survey(ctx context.Context, dev *engine.Device, source *data.Volume, frame int) (*surveyed, error) {
	s := &surveyed{finite: emptyInterval}
	for axis, length := range source.Dims {
		s.dims[axis] = engine.Groups(length, blockSize)
	}
	s.blocks = make([]interval, s.dims[0]*s.dims[1]*s.dims[2])
	finite := make([]interval, s.dims[2])
	if err := onAllCores(ctx, dev, s.dims[2], func(z int) { finite[z] = s.surveyLayer(source, frame, z) }); err != nil {
		return nil, err
	}
	for _, layer := range finite {
		s.finite.include(layer)
	}
	if s.finite.lo > s.finite.hi {
		s.finite = interval{}
	}
	return s, nil
}

// surveyLayer fills one layer of blocks, and returns the range of its finite samples.
func (s *surveyed) surveyLayer(source *data.Volume, frame, blockZ int) interval {
	dims, finite := source.Dims, emptyInterval
	row, columns := make([]float64, dims[0]), make([]interval, dims[0])
	eachRow := func(blockY int, visit func()) {
		for z := blockZ * blockSize; z <= min((blockZ+1)*blockSize, dims[2]-1); z++ {
			for y := blockY * blockSize; y <= min((blockY+1)*blockSize, dims[1]-1); y++ {
				source.Type.Widen(row, source.Frame(frame)[(z*dims[1]+y)*dims[0]*source.Type.Size():])
				visit()
			}
		}
	}
	for blockY := range s.dims[1] {
		for x := range columns {
			columns[x] = emptyInterval
		}
		eachRow(blockY, func() { widenColumns(columns, row) })
		strip := emptyInterval
		for blockX := range s.dims[0] {
			block := emptyInterval
			for _, column := range columns[blockX*blockSize : min((blockX+1)*blockSize+1, dims[0])] {
				block.include(column)
			}
			s.blocks[(blockZ*s.dims[1]+blockY)*s.dims[0]+blockX] = block
			strip.include(block)
		}
		if math.IsInf(strip.lo, -1) || math.IsInf(strip.hi, 1) {
			eachRow(blockY, func() { finite.includeFinite(row) })
		} else {
			finite.include(strip)
		}
	}
	return finite
}

func widenColumns(columns []interval, row []float64) {
	for x, sample := range row[:len(columns)] {
		if column := &columns[x]; !(sample >= column.lo && sample <= column.hi) {
			column.include(interval{sample, sample, math.IsNaN(sample)})
		}
	}
}

func (in *interval) includeFinite(samples []float64) {
	for _, sample := range samples {
		if !math.IsInf(sample, 0) {
			in.include(interval{lo: sample, hi: sample})
		}
	}
}

const histogramBins = 256

func (v *Volume) countValues(ctx context.Context) error {
	v.Histogram = make([]uint64, histogramBins)
	lo, hi, scale := v.Min, v.Max, 0.0
	if lo < hi {
		scale = histogramBins / (hi - lo)
	}
	var lock sync.Mutex
	return onAllCores(ctx, v.dev, v.Data.Dims[2], func(z int) {
		// Neighbours tend to share a bin, so they count in separate copies and do not wait for each other.
		var counts [4][histogramBins + 1]uint32
		row := make([]float64, v.Data.Dims[0])
		for y := range v.Data.Dims[1] {
			v.Data.Values(row, v.gridFrame, 0, y, z)
			for x, value := range row {
				if value >= lo && value <= hi {
					counts[x&3][min(uint(int((value-lo)*scale)), histogramBins)]++
				}
			}
		}
		lock.Lock()
		defer lock.Unlock()
		for i := range counts {
			for bin, count := range counts[i] {
				v.Histogram[min(bin, histogramBins-1)] += uint64(count)
			}
		}
	})
}
