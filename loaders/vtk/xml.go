package vtk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/loaders/internal/grid"
)

// document is an XML file up to its appended data, which may be raw bytes and so is no XML.
type document struct {
	image
	root, grid map[string]string
	pieces     []piece
	listed     []array // that each piece has, in a file of its own
	appended   *io.SectionReader
	offsets    []int64 // of the arrays in it
	raw        bool    // it is not in base64
}

// markup feeds the XML decoder, and lets the samples, which are nearly all of a file, go past it.
type markup struct {
	*bufio.Reader
	file *os.File
	at   int64
}

func (m *markup) ReadByte() (byte, error) {
	m.at++
	return m.Reader.ReadByte()
}

// text passes over what lies before the next tag, and returns that unless it is blank.
func (m *markup) text() *io.SectionReader {
	start, blank := m.at, true
	for found := false; !found; {
		ahead, err := m.Peek(max(m.Buffered(), 1))
		ahead, _, found = bytes.Cut(ahead, []byte("<"))
		blank, found = blank && len(bytes.TrimSpace(ahead)) == 0, found || err != nil
		passed, _ := m.Discard(len(ahead))
		m.at += int64(passed)
	}
	if blank {
		return nil
	}
	return io.NewSectionReader(m.file, start, m.at-start)
}

// inline reads to the end of an array's element, and returns its text. Elements with notes may stand around that.
func (m *markup) inline(decoder *xml.Decoder) (*io.SectionReader, error) {
	var text *io.SectionReader
	for {
		text = cmp.Or(m.text(), text)
		token, err := decoder.Token()
		switch token.(type) {
		case xml.StartElement:
			err = decoder.Skip()
		case xml.EndElement:
			return cmp.Or(text, io.NewSectionReader(m.file, 0, 0)), nil
		}
		if err != nil {
			return nil, errDamaged
		}
	}
}

func attributes(element xml.StartElement) map[string]string {
	found := map[string]string{}
	for _, attribute := range element.Attr {
		found[attribute.Name.Local] = attribute.Value
	}
	return found
}

func scanXML(file *os.File) (*image, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	d, section := &document{}, ""
	source := &markup{Reader: bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 64<<10), file: file}
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = func(_ string, same io.Reader) (io.Reader, error) { return same, nil } // all that counts is ASCII
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d.finish(), nil
		} else if err != nil {
			return nil, fmt.Errorf("its XML is damaged or cut short: %w", err)
		}
		element, _ := token.(xml.StartElement)
		switch found := attributes(element); element.Name.Local {
		case "VTKFile":
			if d.root = found; found["type"] != "ImageData" && found["type"] != "PImageData" {
				return nil, notAGrid(found["type"])
			}
		case "ImageData", "PImageData":
			d.grid = found
		case "Piece":
			box, ok := parseExtent(cmp.Or(found["Extent"], d.grid["WholeExtent"]))
			if !ok {
				return nil, errors.New("a piece has no extent; copy or export it again")
			}
			source := found["Source"]
			if source != "" && !filepath.IsAbs(source) {
				source = filepath.Join(filepath.Dir(file.Name()), source)
			}
			d.pieces = append(d.pieces, piece{extent: box, path: source})
		case "PDataArray":
			d.listed = append(d.listed, described(found, section == "PCellData"))
		case "PointData", "CellData", "FieldData", "PPointData", "PCellData":
			section, d.active = element.Name.Local, cmp.Or(d.active, found["Scalars"])
		case "DataArray":
			inline, err := source.inline(decoder)
			if err != nil {
				return nil, err
			} else if section != "FieldData" && len(d.pieces) > 0 {
				d.add(found, section == "CellData", inline)
			}
		case "AppendedData":
			lead, _ := bufio.NewReader(io.NewSectionReader(file, source.at, 1<<10)).ReadString('_')
			start := source.at + int64(len(lead))
			d.appended, d.raw = io.NewSectionReader(file, start, size-start), found["encoding"] == "raw"
			return d.finish(), nil
		}
	}
}

// finish takes the grid to be what the pieces span, as a file may hold only a part of the whole extent.
func (d *document) finish() *image {
	pieces := slices.DeleteFunc(d.pieces, func(p piece) bool { return min(p.points()[0], p.points()[1], p.points()[2]) < 1 })
	if len(pieces) == 0 {
		return &d.image
	}
	whole := pieces[0].extent
	for _, p := range pieces {
		whole = whole.union(p.extent)
	}
	d.lists = slices.ContainsFunc(pieces, func(p piece) bool { return p.path != "" })
	for _, a := range slices.Concat(pieces[0].arrays, d.listed) {
		if len(pieces) > 1 || a.read == nil {
			a = joined(a, pieces, whole)
		}
		d.arrays = append(d.arrays, a)
	}
	direction := grid.Numbers(d.grid["Direction"])
	d.points, d.steps, d.origin = whole.points(), grid.Axes(grid.Numbers(d.grid["Spacing"])), grid.Vector(grid.Numbers(d.grid["Origin"]))
	for axis := range d.points {
		if len(direction) == 9 {
			d.steps[axis] = mgl64.Mat3(direction).Transpose().Mul3x1(d.steps[axis])
		}
		d.origin = d.origin.Add(d.steps[axis].Mul(float64(whole.first[axis])))
	}
	return &d.image
}

// described returns an array that cannot be read yet.
func described(found map[string]string, onCells bool) array {
	components := grid.Count(grid.Vector(grid.Numbers(found["NumberOfComponents"]))[0])
	return array{name: found["Name"], typ: found["type"], components: max(components, 1), onCells: onCells}
}

func (d *document) add(found map[string]string, onCells bool, inline *io.SectionReader) {
	offset, _ := strconv.ParseInt(found["offset"], 10, 64)
	d.offsets = append(d.offsets, offset)
	last, a := &d.pieces[len(d.pieces)-1], described(found, onCells)
	a.read = func(ctx context.Context, layout grid.Layout) (_ *data.Volume, err error) {
		stored, appended := inline, found["format"] == "appended"
		switch layout.BigEndian = d.root["byte_order"] == "BigEndian"; {
		case found["format"] == "ascii":
			return grid.ReadText(ctx, inline, layout)
		case appended && (d.appended == nil || offset < 0 || offset > d.appended.Size()):
			return nil, errDamaged
		case appended:
			stored = io.NewSectionReader(d.appended, offset, d.endOf(offset)-offset)
		}
		if !appended || !d.raw {
			if stored, err = unbase(ctx, stored); err != nil {
				return nil, err
			}
		}
		return d.readBinary(ctx, stored, layout)
	}
	last.arrays = append(last.arrays, a)
}

// endOf returns where the appended array at an offset ends at the latest.
func (d *document) endOf(offset int64) int64 {
	end := d.appended.Size()
	for _, other := range d.offsets {
		if other > offset {
			end = min(end, other)
		}
	}
	return end
}
