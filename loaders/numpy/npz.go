package numpy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"vitrine/engine/data"
	"vitrine/internal/progress"
	"vitrine/loaders"
	"vitrine/loaders/internal/grid"
)

// matchNPZ looks for a zip archive whose first member is an array.
func matchNPZ(src *loaders.Source) loaders.Match {
	const nameLengthAt, nameAt = 26, 30
	if len(src.Head) > nameAt && bytes.HasPrefix(src.Head, []byte("PK\x03\x04")) {
		end := min(nameAt+int(binary.LittleEndian.Uint16(src.Head[nameLengthAt:])), len(src.Head))
		if bytes.HasSuffix(src.Head[:end], []byte(".npy")) {
			return loaders.Signature
		}
	}
	return loaders.No
}

// member is one array of an archive.
type member struct {
	name   string
	file   *zip.File
	header *header
}

func loadNPZ(ctx context.Context, sources []*loaders.Source, opts loaders.Options) (data.Dataset, error) {
	if sources[0].Gzipped {
		return nil, errors.New("it is a .npz archive inside gzip; run gunzip on it first")
	}
	archive, err := zip.OpenReader(sources[0].Path)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short (%w); copy or save it again", err)
	}
	defer archive.Close()
	members, err := listMembers(archive.File)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(members, opts)
	if err != nil {
		return nil, err
	}
	v, err := chosen.read(ctx)
	if err != nil {
		return nil, fmt.Errorf("array %q: %w", chosen.name, err)
	}
	v.Format = "npz"
	return v, nil
}

func listMembers(files []*zip.File) ([]member, error) {
	var members []member
	for _, file := range files {
		name, isArray := strings.CutSuffix(file.Name, ".npy")
		if !isArray {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
		h, err := readHeader(content)
		if err := cmp.Or(err, content.Close()); err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
		members = append(members, member{name, file, h})
	}
	return members, nil
}

// choose takes the array that is named, or else the only one that looks like a volume.
func choose(members []member, opts loaders.Options) (member, error) {
	if at := slices.IndexFunc(members, func(m member) bool { return m.name == opts.Array }); at >= 0 {
		return members[at], nil
	}
	var volumes, images []member
	for _, m := range members {
		if _, err := m.header.layout(); err == nil && len(m.header.shape) > 2 {
			volumes = append(volumes, m)
		} else if err == nil || len(members) == 1 {
			images = append(images, m)
		}
	}
	if len(volumes) == 0 {
		volumes = images
	}
	choice := &loaders.ChoiceError{Cause: "it holds several arrays", Option: "array"}
	switch {
	case len(volumes) == 0:
		return member{}, errors.New("none of its arrays is a volume; save one of numbers, with two or more dimensions")
	case opts.Array != "":
		choice.Cause = fmt.Sprintf("it holds no array %q", opts.Array)
	case len(volumes) == 1:
		return volumes[0], nil
	}
	for _, m := range volumes {
		opts.Array = m.name
		choice.Choices = append(choice.Choices, loaders.Choice{Value: m.name, Detail: m.header.String(), Options: opts})
	}
	return member{}, choice
}

func (m member) read(ctx context.Context) (*data.Volume, error) {
	layout, err := m.header.layout()
	if err != nil {
		return nil, err
	}
	content, err := m.file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if _, err := readHeader(content); err != nil {
		return nil, err
	}
	return grid.ReadStream(ctx, progress.Reader(ctx, content, int64(m.file.UncompressedSize64)), layout)
}
