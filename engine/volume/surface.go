package volume

import (
	"context"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
)

// Surface is an isosurface of a volume, as an indexed mesh with normals on the GPU.
// Its triangles face the lower values.
type Surface struct {
	// Shaping is for the next Extract.
	Shaping
	// Triangles and Vertices are the counts of the last Extract.
	Triangles, Vertices int

	volume  *Volume
	backend feedback.Backend
	marcher *marcher
	parts   []*part // those past used only keep their memory
	used    int

	// What the mesh was extracted with.
	level     float64
	box       lattice
	extracted Shaping
}

// part is the mesh of one slab. Its last vertices are also the first of the next part.
type part struct {
	vertices  *feedback.Array // the position in voxels, and the packed normal
	triangles *feedback.Array
	shared    int
}

// NewSurface makes an empty surface. The volume must outlive it.
func NewSurface(volume *Volume, backend feedback.Backend) *Surface {
	return &Surface{volume: volume, backend: backend}
}

// Volume returns the volume that the surface is of.
func (s *Surface) Volume() *Volume { return s.volume }

// Backend returns what runs the stages.
func (s *Surface) Backend() feedback.Backend { return s.backend }

// Extract replaces the mesh with that of a level, inside a region of voxel indexes or, if that is nil, everywhere.
// If it fails or is cancelled, the surface is empty.
func (s *Surface) Extract(ctx context.Context, level float64, region *data.Box) error {
	s.used, s.Triangles, s.Vertices = 0, 0, 0
	s.level, s.box, s.extracted = level, s.volume.lattice(region), s.Shaping
	used, err := s.march(ctx, level, s.box)
	if err != nil {
		return err
	}
	s.used = used
	for _, p := range s.parts[:used] {
		s.Triangles += p.triangles.Len()
		s.Vertices += p.vertices.Len() - p.shared
	}
	if err = s.reshape(ctx); err != nil {
		s.used, s.Triangles, s.Vertices = 0, 0, 0
	}
	return err
}

// march fills parts slab by slab, and returns how many.
func (s *Surface) march(ctx context.Context, level float64, box lattice) (used int, err error) {
	field, err := s.volume.field(level, box)
	if err != nil || !box.hasCells() {
		return 0, err
	}
	if s.marcher == nil {
		if s.marcher, err = newMarcher(s.volume, s.backend); err != nil {
			return 0, err
		}
	}
	if s.Cap {
		box = box.grown() // by voxels that count as outside
		field["clip"] = s.Clip.inVoxels(s.volume.Data.Affine)
	}
	for rest := s.marcher.begin(field, box); rest.hasCells(); used++ {
		if used == len(s.parts) {
			dev := s.volume.dev
			s.parts = append(s.parts, &part{vertices: feedback.NewArray(dev, engine.UVec4), triangles: feedback.NewArray(dev, engine.UVec3)})
		}
		layers, err := s.marcher.slab(ctx, rest, s.parts[used])
		if err != nil {
			return 0, err
		}
		rest.lo[2] += layers
	}
	return used, nil
}

// Release frees the GPU memory and leaves the surface empty. It does nothing to nil.
func (s *Surface) Release() {
	if s == nil {
		return
	}
	for _, p := range s.parts {
		p.vertices.Release()
		p.triangles.Release()
	}
	s.marcher.release()
	*s = Surface{Shaping: s.Shaping, volume: s.volume, backend: s.backend}
}
