package vtk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"

	"vitrine/engine/data"
	"vitrine/loaders/internal/content"
	"vitrine/loaders/internal/grid"
)

// document is an XML file up to its appended data, which may be raw bytes and so is no XML.
type document struct {
	image
	root     map[string]string
	appended *io.SectionReader
	raw      bool // the appended data is not in base64
}

func attributes(element xml.StartElement) map[string]string {
	found := map[string]string{}
	for _, attribute := range element.Attr {
		found[attribute.Name.Local] = attribute.Value
	}
	return found
}

var errDamaged = errors.New("its data is damaged or cut short; copy or export it again")

func scanXML(file content.File) (*image, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	d, section, pieces := &document{}, "", 0
	for decoder := xml.NewDecoder(bufio.NewReader(io.NewSectionReader(file, 0, size))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return &d.image, nil
		} else if err != nil {
			return nil, fmt.Errorf("its XML is damaged or cut short: %w", err)
		}
		element, _ := token.(xml.StartElement)
		switch found := attributes(element); element.Name.Local {
		case "VTKFile":
			if d.root = found; found["type"] != "ImageData" {
				return nil, notAGrid(found["type"])
			}
		case "ImageData":
			d.place(found)
		case "Piece":
			if pieces++; pieces > 1 {
				return nil, errors.New("it is stored in several pieces; save it as one")
			}
		case "PointData", "CellData", "FieldData":
			section, d.active = element.Name.Local, cmp.Or(d.active, found["Scalars"])
		case "DataArray":
			var inline struct {
				Text []byte `xml:",chardata"`
			}
			if err := decoder.DecodeElement(&inline, &element); err != nil {
				return nil, errDamaged
			} else if section != "FieldData" {
				d.add(found, section == "CellData", bytes.TrimSpace(inline.Text))
			}
		case "AppendedData":
			lead, _ := bufio.NewReader(io.NewSectionReader(file, decoder.InputOffset(), 1<<10)).ReadString('_')
			start := decoder.InputOffset() + int64(len(lead))
			d.appended, d.raw = io.NewSectionReader(file, start, size-start), found["encoding"] == "raw"
			return &d.image, nil
		}
	}
}

func (d *document) place(found map[string]string) {
	extent, direction := append(grid.Numbers(found["WholeExtent"]), 0, -1, 0, -1, 0, -1), grid.Numbers(found["Direction"])
	d.steps, d.origin = grid.Axes(grid.Numbers(found["Spacing"])), grid.Vector(grid.Numbers(found["Origin"]))
	for axis := range d.points {
		if len(direction) == 9 {
			d.steps[axis] = mgl64.Mat3(direction).Transpose().Mul3x1(d.steps[axis])
		}
		d.points[axis] = grid.Count(extent[2*axis+1] - extent[2*axis] + 1)
		d.origin = d.origin.Add(d.steps[axis].Mul(extent[2*axis]))
	}
}

func (d *document) add(found map[string]string, onCells bool, inline []byte) {
	components, _ := strconv.Atoi(found["NumberOfComponents"])
	offset, _ := strconv.ParseInt(found["offset"], 10, 64)
	d.arrays = append(d.arrays, array{found["Name"], found["type"], max(components, 1), onCells, func(ctx context.Context, layout grid.Layout) (*data.Volume, error) {
		switch layout.BigEndian = d.root["byte_order"] == "BigEndian"; {
		case found["format"] == "ascii":
			return grid.ReadText(ctx, bytes.NewReader(inline), layout)
		case found["format"] != "appended":
			return d.readBinary(ctx, unbase(bytes.NewReader(inline)), layout)
		case d.appended == nil || offset < 0 || offset > d.appended.Size():
			return nil, errDamaged
		}
		stored := io.NewSectionReader(d.appended, offset, d.appended.Size()-offset)
		if !d.raw {
			stored = unbase(stored)
		}
		return d.readBinary(ctx, stored, layout)
	}})
}

// unbase decodes base64 up to the first thing that is none. VTK pads in the middle, where it joins a header to its data.
func unbase(encoded io.Reader) *io.SectionReader {
	text, _ := io.ReadAll(encoded) // what is missing shows as data cut short
	text, _, _ = bytes.Cut(text, []byte("<"))
	text = bytes.Join(bytes.Fields(text), nil)
	decoded := make([]byte, 0, base64.StdEncoding.DecodedLen(len(text)))
	for err := error(nil); len(text) >= 4 && err == nil; {
		end := len(text) &^ 3
		if padding := bytes.IndexByte(text[:end], '='); padding >= 0 {
			end = padding&^3 + 4
		}
		decoded, err = base64.StdEncoding.AppendDecode(decoded, text[:end])
		text = text[end:]
	}
	return io.NewSectionReader(bytes.NewReader(decoded), 0, int64(len(decoded)))
}

func (d *document) readBinary(ctx context.Context, stored *io.SectionReader, layout grid.Layout) (*data.Volume, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if layout.BigEndian {
		order = binary.BigEndian
	}
	word := make([]byte, 4, 8)
	if d.root["header_type"] == "UInt64" {
		word = word[:8]
	}
	at := int64(0)
	next := func() int64 {
		if _, err := stored.ReadAt(word, at); err != nil {
			return -1
		}
		if at += int64(len(word)); len(word) == 4 {
			return int64(order.Uint32(word))
		}
		return int64(order.Uint64(word))
	}
	blocks := next()
	if d.root["compressor"] == "" {
		return grid.ReadAt(ctx, io.NewSectionReader(stored, at, stored.Size()-at), layout)
	}
	blockSize, _ := next(), next() // the last block's size follows from the grid's
	if blocks < 1 || blocks > stored.Size()/4 || blockSize < 1 || blockSize > 1<<32 {
		return nil, errDamaged
	}
	starts := []int64{at + blocks*int64(len(word))}
	for range blocks {
		size := next()
		if starts = append(starts, starts[len(starts)-1]+size); size < 0 || size > stored.Size() || starts[len(starts)-1] > stored.Size() {
			return nil, errDamaged
		}
	}
	if size, err := layout.Size(); err != nil || size > blocks*blockSize || size <= (blocks-1)*blockSize {
		return nil, cmp.Or(err, errDamaged)
	}
	return grid.Assemble(ctx, layout, int(blocks), func(i int, samples []byte) error {
		packed := make([]byte, starts[i+1]-starts[i])
		if _, err := stored.ReadAt(packed, starts[i]); err != nil {
			return errDamaged
		}
		return d.inflate(samples[int64(i)*blockSize:min(int64(i+1)*blockSize, int64(len(samples)))], packed)
	})
}

func (d *document) inflate(block, packed []byte) error {
	switch compressor := d.root["compressor"]; compressor {
	case "vtkZLibDataCompressor":
		stream, err := zlib.NewReader(bytes.NewReader(packed))
		if err != nil || grid.Fill(block, stream) != nil {
			return errDamaged
		}
	case "vtkLZ4DataCompressor":
		if n, err := lz4.UncompressBlock(packed, block); err != nil || n != len(block) {
			return errDamaged
		}
	default:
		return fmt.Errorf("its compressor %q is not supported; save it with zlib or LZ4", compressor)
	}
	return nil
}
