package volume

import (
	"context"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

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

// vertex is what vertex.glsl writes.
type vertex struct {
	voxel  [3]float32
	normal [2]int16
}

// readStep is how many vertices or triangles come back at a time.
const readStep = 1 << 20

// Read returns the mesh in world coordinates.
func (s *Surface) Read(ctx context.Context) (_ *data.Mesh, err error) {
	source := s.volume.Data
	mesh := &data.Mesh{Positions: make([][3]float32, s.Vertices), Normals: make([][3]float32, s.Vertices), Oriented: source.Oriented, Unit: source.Unit}
	mesh.Triangles, err = s.read(ctx, func(i int, v *vertex) { mesh.Positions[i], mesh.Normals[i] = v.inWorld(&source.Affine) })
	if err != nil {
		return nil, err
	}
	return mesh, nil
}

// read visits the vertices of all parts, and returns the triangles between them.
func (s *Surface) read(ctx context.Context, visit func(int, *vertex)) ([][3]uint32, error) {
	if s.Vertices > math.MaxUint32 {
		return nil, errors.New("the surface has more vertices than a mesh can index; choose a region")
	}
	triangles := make([][3]uint32, s.Triangles)
	firstVertex, firstTriangle := 0, 0
	for _, p := range s.parts[:s.used] {
		own, base := p.vertices.Len()-p.shared, uint32(firstVertex)
		if err := readBack(ctx, s.volume.dev, p.vertices, own, func(i int, v *vertex) { visit(firstVertex+i, v) }); err != nil {
			return nil, err
		}
		err := readBack(ctx, s.volume.dev, p.triangles, p.triangles.Len(), func(i int, t *[3]uint32) {
			triangles[firstTriangle+i] = [3]uint32{base + t[0], base + t[1], base + t[2]}
		})
		if err != nil {
			return nil, err
		}
		firstVertex, firstTriangle = firstVertex+own, firstTriangle+p.triangles.Len()
	}
	return triangles, nil
}

// readBack visits the first values of an array, on all cores.
func readBack[T any](ctx context.Context, dev *engine.Device, array *feedback.Array, count int, visit func(int, *T)) error {
	values, size := make([]T, min(count, readStep)), array.Type().Bytes()
	for first := 0; first < count; first += readStep {
		values = values[:min(readStep, count-first)]
		if err := errors.Join(dev.Yield(ctx), array.Range().Slice(first*size, len(values)*size).Read(data.Bytes(values))); err != nil {
			return err
		}
		inShares(len(values), func(from, end int) {
			for i := from; i < end; i++ {
				visit(first+i, &values[i])
			}
		})
	}
	return nil
}

func (v *vertex) inWorld(affine *mgl64.Mat4) (position, normal [3]float32) {
	// The normal is unfolded from the octahedron, as in normal.glsl.
	x, y := float64(v.normal[0])/math.MaxInt16, float64(v.normal[1])/math.MaxInt16
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	direction := mgl64.Vec3{x, y, z}.Normalize()
	for i := range 3 {
		position[i] = float32(affine[i]*float64(v.voxel[0]) + affine[4+i]*float64(v.voxel[1]) + affine[8+i]*float64(v.voxel[2]) + affine[12+i])
		normal[i] = float32(direction[i])
	}
	return position, normal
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
