package tiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/tiff/lzw"

	"vitrine/engine/data"
	"vitrine/loaders/internal/grid"
)

// A Zeiss LSM file has a page and a thumbnail for each plane, and a strip for each channel.
const (
	tagKind, tagWidth, tagHeight, tagBits, tagCompression = 254, 256, 257, 258, 259
	tagStrips, tagComponents, tagPredictor, tagLSM        = 273, 277, 317, 34412
)

type lsmInfo struct {
	_               [4]int32
	Depth, _, Times int32
	_               [3]int32
	Metres          [3]float64 // of a voxel
	_               [3]float64
	Scan            uint16
}

// isLSM passes over ITK's imitation, which has more strips and reads as a plain stack.
func (d directory) isLSM() bool {
	return d.entries[tagLSM].Count > 0 && int(d.entries[tagStrips].Count) == max(d.number(tagComponents), 1)
}

func (d directory) lsmLayout(channels int) (layout grid.Layout, err error) {
	bits := []uint16{uint16(d.number(tagBits))}
	// Some files keep two values at an offset, though they would fit in its place.
	if e := d.entries[tagBits]; e.Count > 2 || e.Count == 2 && (bits[0] != uint16(e.Value>>16) || bits[0]%8 != 0) {
		bits = make([]uint16, channels)
		decodeAt(d.file, int64(e.Value), bits)
	}
	typ, known := map[uint16]data.SampleType{8: data.SampleUint8, 16: data.SampleUint16, 32: data.SampleFloat32}[bits[0]]
	if !known || slices.Min(bits) != slices.Max(bits) {
		return layout, fmt.Errorf("its channels have %v bits, where all must have 8, 16 or 32; %w", bits, errExportLSM)
	}
	return grid.Layout{Dims: [3]int{d.number(tagWidth), d.number(tagHeight)}, Type: typ}, nil
}

var errExportLSM = errors.New("export this Zeiss LSM file as OME-TIFF")

// lsmStrips returns where each channel of each plane starts.
func (d directory) lsmStrips(channels int) (starts []uint32, err error) {
	seen := map[uint32]bool{}
	for page := d; len(page.entries) > 0 && !seen[page.next]; page = directoryAt(d.file, page.next) {
		switch {
		case page.number(tagKind)&1 == 1: // a thumbnail
		case int(page.entries[tagStrips].Count) != channels || page.number(tagWidth) != d.number(tagWidth) || page.number(tagHeight) != d.number(tagHeight):
			return nil, errDamaged
		case channels == 1:
			starts = append(starts, uint32(page.number(tagStrips)))
		default:
			starts = append(starts, page.longs(tagStrips, channels)...)
		}
		if seen[page.next] = true; page.next == 0 && !slices.Contains(starts, 0) {
			return starts, nil
		}
	}
	return nil, errDamaged
}

func (d directory) readLSM(ctx context.Context) (*data.Volume, error) {
	const (
		oneStack, planeSeries, stackSeries = 0, 3, 6
		plain, packed, differences         = 1, 5, 2
		mostChannels                       = 1024
	)
	var info lsmInfo
	channels, compression := max(d.number(tagComponents), 1), cmp.Or(d.number(tagCompression), plain)
	switch size, err := d.file.Seek(0, io.SeekEnd); {
	case err != nil || !decodeAt(d.file, int64(d.entries[tagLSM].Value), &info) || channels > mostChannels:
		return nil, errDamaged
	case size > math.MaxUint32:
		return nil, fmt.Errorf("it is over 4 GB, where its offsets wrap around; %w", errExportLSM)
	case info.Scan != oneStack && info.Scan != planeSeries && info.Scan != stackSeries:
		return nil, fmt.Errorf("it is a scan along a line or at a point, and no stack of planes; %w", errExportLSM)
	case compression != plain && compression != packed:
		return nil, fmt.Errorf("its compression is not LZW; %w", errExportLSM)
	}
	layout, err := d.lsmLayout(channels)
	if err != nil {
		return nil, err
	}
	starts, err := d.lsmStrips(channels)
	depth := max(int(info.Depth), 1)
	if err != nil || len(starts) == 0 || len(starts)%(depth*channels) != 0 {
		return nil, errDamaged
	}
	layout.Dims[2], layout.Frames = depth, len(starts)/depth
	v, err := grid.Assemble(ctx, layout, len(starts), func(i int, samples []byte) error {
		plane, channel := i/channels, i%channels
		pixels := grid.Share(samples, (plane/depth*channels+channel)*depth+plane%depth, len(starts))
		var stored io.Reader = io.NewSectionReader(d.file, int64(starts[i]), math.MaxUint32) // its stated length is the unpacked one
		if compression == packed {
			stored = lzw.NewReader(stored, lzw.MSB, 8)
		}
		if _, err := io.ReadFull(stored, pixels); err != nil {
			return fmt.Errorf("slice %d: %w", plane+1, errDamaged)
		} else if compression == packed && d.number(tagPredictor) == differences {
			for row := range slices.Chunk(pixels, len(pixels)/layout.Dims[1]) {
				layout.Accumulate(row)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if v.Format, v.Channels = "lsm", channels; v.Frames/channels > max(int(info.Times), 1) {
		v.Notes = append(v.Notes, "Its tiles or stage positions follow one another as times, and are not joined.")
	}
	if microns := mgl64.Vec3(info.Metres).Mul(1e6); microns[0] > 0 {
		(&stack{spacing: microns[:], units: [3]string{"µm"}}).place(v)
	}
	return v, nil
}
