package volume

import (
	"context"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
	"vitrine/internal/memory"
)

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
	mesh := &data.Mesh{Positions: memory.Make[[3]float32](s.Vertices), Normals: memory.Make[[3]float32](s.Vertices), Oriented: source.Oriented, Unit: source.Unit}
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
	triangles := memory.Make[[3]uint32](s.Triangles)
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
		if err := errors.Join(dev.Yield(ctx), dev.Download(engine.Download{From: array.Range().Slice(first*size, len(values)*size), Into: data.Bytes(values)})); err != nil {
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
	scale := 1 / math.Sqrt(x*x+y*y+z*z)
	for i := range 3 {
		position[i] = float32(affine[i]*float64(v.voxel[0]) + affine[4+i]*float64(v.voxel[1]) + affine[8+i]*float64(v.voxel[2]) + affine[12+i])
	}
	return position, [3]float32{float32(x * scale), float32(y * scale), float32(z * scale)}
}
