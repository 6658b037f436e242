package grid

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Assemble makes a volume of parts that are decoded on all cores. Each writes its share of the stored samples.
func Assemble(ctx context.Context, layout Layout, parts int, decode func(part int, samples []byte) error) (*data.Volume, error) {
	samples, err := layout.Allocate()
	if err != nil {
		return nil, err
	}
	if err := parallel.Steps(ctx, parts, func(part int) error { return decode(part, samples) }); err != nil {
		return nil, err
	}
	return layout.finish(ctx, samples)
}

// Share returns one of so many equal parts of samples.
func Share(samples []byte, part, parts int) []byte {
	size := len(samples) / parts
	return samples[part*size:][:size]
}

// ReadText reads samples that are written out as numbers, between white space, commas or semicolons.
func ReadText(ctx context.Context, text io.Reader, layout Layout) (*data.Volume, error) {
	layout.BigEndian = false
	samples, err := layout.Allocate()
	if err != nil {
		return nil, err
	}
	const longestSample = 128 // with its padding
	size := int64(len(samples))
	words := bufio.NewScanner(io.LimitReader(text, mostHeaderBytes+size/int64(layout.Type.Size())*longestSample))
	words.Split(scanSample)
	for samples = samples[:0]; int64(len(samples)) < size && words.Scan(); {
		at := len(samples)/layout.Type.Size() + 1
		if samples, err = appendSample(samples, layout.Type, words.Text()); err != nil {
			return nil, fmt.Errorf("sample %d is %.30q, which is no %s", at, words.Text(), layout.Type)
		}
	}
	if words.Err() != nil {
		return nil, streamError(ctx, words.Err())
	} else if int64(len(samples)) < size {
		return nil, cutShort(size, int64(len(samples)))
	}
	return layout.finish(ctx, samples[:size])
}

func scanSample(text []byte, atEOF bool) (advance int, word []byte, err error) {
	start := 0
	for at, b := range text {
		if b <= ' ' || b == ',' || b == ';' {
			if at > start {
				return at, text[start:at], nil
			}
			start = at + 1
		}
	}
	if atEOF && start < len(text) {
		return len(text), text[start:], nil
	}
	return start, nil, nil
}

// ParseSample returns the little-endian sample that a word spells.
func ParseSample(typ data.SampleType, word string) ([]byte, error) {
	return appendSample(nil, typ, word)
}

func appendSample(samples []byte, typ data.SampleType, word string) (_ []byte, err error) {
	var whole [1]uint64
	if len(word) > 3 && strings.EqualFold(word[:4], "-nan") { // as C prints it
		word = "nan"
	}
	switch bits := 8 * typ.Size(); {
	case typ == data.SampleFloat32:
		value, err := strconv.ParseFloat(word, bits)
		return append(samples, data.Bytes([]float32{float32(value)})...), err
	case typ == data.SampleFloat64:
		value, err := strconv.ParseFloat(word, bits)
		return append(samples, data.Bytes([]float64{value})...), err
	case strings.HasPrefix(typ.String(), "u") || bits == 8 && !strings.ContainsAny(word, "+-"): // VTK writes the char -1 as 255
		whole[0], err = strconv.ParseUint(word, 10, bits)
	default:
		var signed int64
		signed, err = strconv.ParseInt(word, 10, bits)
		whole[0] = uint64(signed)
	}
	if err != nil {
		return samples, err
	}
	return append(samples, data.Bytes(whole[:])[:typ.Size()]...), nil
}

// TypeNamed returns the sample type of a name such as uint16, "unsigned short", MET_USHORT or Float32.
func TypeNamed(name string) (data.SampleType, error) {
	key := strings.NewReplacer("met_", "", "vtktype", "", "_t", "", "_", "", " ", "", "unsigned", "u", "signed", "").Replace(strings.ToLower(name))
	for typ, aliases := range map[data.SampleType]string{
		data.SampleUint8: "uchar", data.SampleInt8: "char", data.SampleUint16: "ushort ushortint", data.SampleInt16: "short shortint",
		data.SampleUint32: "uint", data.SampleInt32: "int", data.SampleFloat32: "float", data.SampleFloat64: "double",
		data.SampleUint64: "ulong ulonglong ulonglongint", data.SampleInt64: "long longlong longlongint",
	} {
		if key == typ.String() || strings.Contains(" "+aliases+" ", " "+key+" ") {
			return typ, nil
		}
	}
	return 0, fmt.Errorf("samples of the type %q cannot be read; save them as integers or real numbers", name)
}

// Integers returns the type of whole numbers of 1, 2, 4 or 8 bytes.
func Integers(size int, signed bool) (data.SampleType, error) {
	if signed {
		return TypeNamed(fmt.Sprint("int", 8*size))
	}
	return TypeNamed(fmt.Sprint("uint", 8*size))
}

// Fill reads exactly all of block from a decompressor, and lets that test its checksum.
func Fill(block []byte, stream io.Reader) error {
	if _, err := io.ReadFull(stream, block); err != nil {
		return err
	}
	if n, err := io.ReadFull(stream, make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("it is longer than its header says"))
	}
	return nil
}
