// Package mgh reads FreeSurfer's MGH and MGZ volumes.
package mgh

import (
	"context"
	"encoding/binary"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

func init() {
	loaders.Register(loaders.Format{Name: "MGH", Kind: data.KindVolume, Load: load, Match: func(src *loaders.Source) loaders.Match {
		_, ok := parse(src.Head)
		return loaders.SignatureIf(ok)
	}})
}

const samplesAt = 284

type header struct {
	Version     int32
	Dims        [3]int32
	Frames      int32
	Type        int32
	Freedom     int32
	HasGeometry int16
	Spacing     [3]float32
	Directions  [3][3]float32
	Centre      [3]float32
}

var types = map[int32]data.SampleType{0: data.SampleUint8, 1: data.SampleInt32, 3: data.SampleFloat32, 4: data.SampleInt16, 10: data.SampleUint16}

// parse goes by plausible values, as the format has no signature. The version's upper bytes may hold an intent.
func parse(head []byte) (h header, ok bool) {
	const longest = 1 << 24
	_, err := binary.Decode(head, binary.BigEndian, &h)
	_, known := types[h.Type]
	return h, err == nil && known && h.Version&^0xffff00 == 1 && uint16(h.HasGeometry+1) <= 2 &&
		min(h.Dims[0], h.Dims[1], h.Dims[2], h.Frames) > 0 && max(h.Dims[0], h.Dims[1], h.Dims[2], h.Frames) < longest
}

func load(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
	h, _ := parse(sources[0].Head)
	layout := grid.Layout{Dims: [3]int{int(h.Dims[0]), int(h.Dims[1]), int(h.Dims[2])}, Frames: int(h.Frames), Type: types[h.Type], BigEndian: true}
	v, err := grid.Read(ctx, sources[0], samplesAt, layout)
	if err != nil {
		return nil, err
	}
	if v.Format = "mgh"; h.HasGeometry > 0 {
		var steps [3]mgl64.Vec3
		origin := widen(h.Centre) // of the voxel at half of each length
		for axis := range steps {
			steps[axis] = widen(h.Directions[axis]).Mul(float64(h.Spacing[axis]))
			origin = origin.Sub(steps[axis].Mul(float64(h.Dims[axis]) / 2))
		}
		grid.Place(v, steps, origin, grid.RAS)
		v.Unit = "mm"
	}
	return v, nil
}

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
