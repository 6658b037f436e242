package tiff

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/loaders"
)

type ome struct {
	UUID       string `xml:",attr"`
	BinaryOnly struct {
		MetadataFile string `xml:",attr"`
	}
	Images []struct {
		Name   string `xml:",attr"`
		Pixels pixels
	} `xml:"Image"`
}

type pixels struct {
	SizeX, SizeY, SizeZ, SizeC, SizeT                       int     `xml:",attr"`
	PhysicalSizeX, PhysicalSizeY, PhysicalSizeZ             float64 `xml:",attr"`
	PhysicalSizeXUnit, PhysicalSizeYUnit, PhysicalSizeZUnit string  `xml:",attr"`
	DimensionOrder                                          string  `xml:",attr"`
	TiffData                                                []tiffData
}

// tiffData maps a run of a file's pages to planes.
type tiffData struct {
	FirstZ, FirstC, FirstT int  `xml:",attr"`
	IFD, PlaneCount        *int `xml:",attr"`
	UUID                   struct {
		FileName string `xml:",attr"`
		Value    string `xml:",chardata"`
	}
}

// parseOME returns no images for a description of another kind. That of a set of files may only name the one that holds it.
func parseOME(path, description string) (o ome, err error) {
	if isOME := strings.Contains(description, "OME") && xml.Unmarshal([]byte(description), &o) == nil; !isOME {
		return ome{}, nil
	}
	own, name := o.UUID, o.BinaryOnly.MetadataFile
	if name == "" {
		return o, nil
	}
	text, err := metadataIn(filepath.Join(filepath.Dir(path), name))
	if err == nil {
		err = xml.Unmarshal(text, &o)
	}
	if o.UUID = own; err != nil {
		return o, fmt.Errorf("its description is in %s: %w; put that beside it", name, err)
	}
	return o, nil
}

func metadataIn(path string) ([]byte, error) {
	src, err := loaders.Probe(path)
	if err != nil {
		return nil, err
	} else if bytes.Contains(src.Head, []byte("OME")) && !isTIFF(src) {
		return os.ReadFile(path)
	}
	h, err := open(path)
	if err != nil {
		return nil, err
	}
	defer h.close()
	return []byte(h.description()), nil
}

// setOf returns a name for the set of files that the one at path is a part of, or "" if it stands alone.
func (o ome) setOf(path string) string {
	var names []string
	for _, image := range o.Images {
		for _, run := range image.Pixels.TiffData {
			names = append(names, run.UUID.FileName)
		}
	}
	if !slices.Contains(names, filepath.Base(path)) {
		return ""
	}
	return filepath.Join(filepath.Dir(path), names[0])
}

func (o ome) choose(opts loaders.Options) (pixels, error) {
	choice, wanted := &loaders.ChoiceError{Cause: fmt.Sprintf("it holds %d images", len(o.Images)), Option: "series"}, opts.Series
	for i, image := range o.Images {
		p := image.Pixels
		if opts.Series = fmt.Sprint(i + 1); opts.Series == wanted || len(o.Images) == 1 && wanted == "" {
			return p, nil
		}
		choice.Choices = append(choice.Choices, loaders.Choice{Value: opts.Series, Detail: fmt.Sprintf("%s, %d × %d × %d", image.Name, p.SizeX, p.SizeY, p.SizeZ), Options: opts})
	}
	return pixels{}, choice
}

func (s *stack) fromOME(ctx context.Context, o ome, path string, opts loaders.Options) error {
	p, err := o.choose(opts)
	if err != nil {
		return err
	}
	if name := o.BinaryOnly.MetadataFile; name != "" {
		loaders.Needs(ctx, filepath.Join(filepath.Dir(path), name))
	}
	if s.spacing = nil; p.PhysicalSizeX > 0 {
		s.spacing = []float64{p.PhysicalSizeX, cmp.Or(p.PhysicalSizeY, p.PhysicalSizeX), p.PhysicalSizeZ}
		s.units = [3]string{cmp.Or(p.PhysicalSizeXUnit, "µm"), cmp.Or(p.PhysicalSizeYUnit, "µm"), cmp.Or(p.PhysicalSizeZUnit, "µm")}
		if p.PhysicalSizeY == 0 {
			s.units[1] = ""
		}
	}
	order := newPlanes(map[byte]int{'Z': p.SizeZ, 'C': p.SizeC / max(s.shape.components, 1), 'T': p.SizeT}, cmp.Or(p.DimensionOrder, "ZCT"))
	found, files := map[int]page{}, map[string][]uint64{}
	for _, run := range append(p.TiffData, tiffData{})[:max(len(p.TiffData), 1)] {
		file := path
		if run.UUID.FileName != "" && strings.TrimSpace(run.UUID.Value) != o.UUID {
			file = filepath.Join(filepath.Dir(path), run.UUID.FileName)
		}
		if files[file] == nil {
			if file != path { // which may be an unpacked copy
				loaders.Needs(ctx, file)
			}
			if files[file], err = allPages(file); err != nil {
				return fmt.Errorf("its part %s: %w", filepath.Base(file), err)
			}
		}
		for plane, offset := range run.planes(order, files[file]) {
			found[plane] = page{path: file, offset: offset}
		}
	}
	for i := range order.count() {
		if s.pages = append(s.pages, found[i]); found[i].path == "" {
			return fmt.Errorf("its description speaks of %d planes, but it holds %d; copy or export it again", order.count(), len(found))
		}
	}
	s.depth, s.channels = order.lengths['Z'], order.lengths['C']
	s.shape.width, s.shape.height = p.SizeX, p.SizeY
	return nil
}

// planes returns the pages of a run by their places in the volume.
func (run tiffData) planes(order planes, offsets []uint64) map[int]uint64 {
	first, count := 0, len(offsets)
	if run.IFD != nil {
		first, count = max(*run.IFD, 0), 1
	}
	if run.PlaneCount != nil {
		count = *run.PlaneCount
	}
	start := 0
	for _, axis := range slices.Backward([]byte(order.order)) {
		start = start*order.lengths[axis] + map[byte]int{'Z': run.FirstZ, 'C': run.FirstC, 'T': run.FirstT}[axis]
	}
	found := map[int]uint64{}
	for i := 0; i < count && first+i < len(offsets) && start >= 0 && start+i < order.count(); i++ {
		found[order.place(start+i)] = offsets[first+i]
	}
	return found
}

func allPages(path string) (offsets []uint64, err error) {
	if _, err := loaders.Probe(path); err != nil {
		return nil, err
	}
	h, err := open(path)
	if err != nil {
		return nil, err
	}
	defer h.close()
	for offsets = append(offsets, h.offset()); !h.isLast(); offsets = append(offsets, h.offset()) {
		if !h.next() {
			return nil, errDamaged
		}
	}
	return offsets, nil
}
