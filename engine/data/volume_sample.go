package data

// SampleType is the number type of a volume's samples.
type SampleType int

// The sample types.
const (
	SampleUint8 SampleType = iota
	SampleInt8
	SampleUint16
	SampleInt16
	SampleUint32
	SampleInt32
	SampleUint64
	SampleInt64
	SampleFloat32
	SampleFloat64
)

// Sample is any of the Go types that a SampleType stands for.
type Sample interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32 | uint64 | int64 | float32 | float64
}

var sampleTypes = [...]struct {
	name  string
	size  int
	widen func(dst []float64, raw []byte)
}{
	SampleUint8:   {"uint8", 1, widen[uint8]},
	SampleInt8:    {"int8", 1, widen[int8]},
	SampleUint16:  {"uint16", 2, widen[uint16]},
	SampleInt16:   {"int16", 2, widen[int16]},
	SampleUint32:  {"uint32", 4, widen[uint32]},
	SampleInt32:   {"int32", 4, widen[int32]},
	SampleUint64:  {"uint64", 8, widen[uint64]},
	SampleInt64:   {"int64", 8, widen[int64]},
	SampleFloat32: {"float32", 4, widen[float32]},
	SampleFloat64: {"float64", 8, widen[float64]},
}

func (t SampleType) String() string { return sampleTypes[t].name }

// Size is the number of bytes in a sample.
func (t SampleType) Size() int { return sampleTypes[t].size }

// Integer says whether the samples are whole numbers.
func (t SampleType) Integer() bool { return t < SampleFloat32 }

// Widen fills dst with the first samples of raw.
func (t SampleType) Widen(dst []float64, raw []byte) { sampleTypes[t].widen(dst, raw) }

func widen[T Sample](dst []float64, raw []byte) {
	for i, sample := range View[T](raw)[:len(dst)] {
		dst[i] = float64(sample)
	}
}

func sampleTypeOf[T Sample]() SampleType {
	for t, zero := range []any{uint8(0), int8(0), uint16(0), int16(0), uint32(0), int32(0), uint64(0), int64(0), float32(0)} {
		if _, same := zero.(T); same {
			return SampleType(t)
		}
	}
	return SampleFloat64
}
