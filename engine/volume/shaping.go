package volume

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/internal/memory"
)

// Shaping says what is done to a surface besides extracting it, in this order.
type Shaping struct {
	// Cap closes the surface where it meets the faces of the volume or the region, and the clip plane.
	Cap  bool
	Clip Plane
	// OnePiece keeps only the connected piece nearest to the world position Piece.
	OnePiece bool
	Piece    mgl64.Vec3
	// Fragments drops the pieces with less than this fraction of the largest one's area.
	Fragments float64
	// Smoothing is the number of passes of Taubin's filter, which keeps the size.
	Smoothing int
}

// MostSmoothing bounds the passes. Further ones would begin to swell the surface's larger bumps.
const MostSmoothing = 200

// Cleans says whether the surface differs from what rays find at its level.
func (s Shaping) Cleans() bool { return s.OnePiece || s.Fragments > 0 || s.Smoothing > 0 }

// hostMesh is a surface as the GPU has it, in one part.
type hostMesh struct {
	vertices  []vertex
	triangles [][3]uint32
}

// reshape takes the mesh to the host for what needs its connections, and back.
func (s *Surface) reshape(ctx context.Context) error {
	if s.Triangles == 0 || !s.Cleans() && (s.Cap || !s.Clip.cuts()) {
		return nil
	}
	dev, affine := s.volume.dev, s.volume.Data.Affine
	m, plane := &hostMesh{vertices: memory.Make[vertex](s.Vertices)}, s.Clip.inVoxels(affine)
	var err error
	if m.triangles, err = s.read(ctx, func(i int, v *vertex) { m.vertices[i] = *v }); err != nil {
		return err
	}
	// This runs beside the device's thread, which goes on serving urgent jobs.
	err = whileYielding(ctx, dev, func() {
		if !s.Cap && s.Clip.cuts() {
			m.cut(plane)
			m.dropLooseVertices()
		}
		if s.OnePiece || s.Fragments > 0 {
			m.keepPieces(s.Shaping, affine)
			m.dropLooseVertices()
		}
		if s.Smoothing > 0 {
			m.smooth(ctx, min(s.Smoothing, MostSmoothing), affine, s.onCut(plane))
		}
	})
	if err != nil {
		return err
	}
	p := s.parts[0]
	p.shared, s.used, s.Vertices, s.Triangles = 0, 1, len(m.vertices), len(m.triangles)
	if err := errors.Join(p.vertices.Resize(s.Vertices), p.triangles.Resize(s.Triangles)); err != nil || s.Triangles == 0 {
		return err
	}
	return errors.Join(p.vertices.Range().Send(ctx, data.Bytes(m.vertices)), p.triangles.Range().Send(ctx, data.Bytes(m.triangles)))
}

// onCut tells the vertices on the region's faces and on the clip plane, which smoothing must leave there.
func (s *Surface) onCut(plane mgl64.Vec4) func(mgl64.Vec3) bool {
	box, slack := s.box.box(), 4*nudge(s.volume.Data)
	return func(p mgl64.Vec3) bool {
		for axis, x := range p {
			if x < box.Min[axis]+slack || x > box.Max[axis]-slack {
				return true
			}
		}
		return plane.Dot(p.Vec4(1)) > -slack
	}
}

func (m *hostMesh) dropLooseVertices() {
	places := memory.Make[uint32](len(m.vertices))
	for _, t := range m.triangles {
		places[t[0]], places[t[1]], places[t[2]] = 1, 1, 1
	}
	kept := m.vertices[:0]
	for i, used := range places {
		if places[i] = uint32(len(kept)); used == 1 {
			kept = append(kept, m.vertices[i])
		}
	}
	for i, t := range m.triangles {
		m.triangles[i] = [3]uint32{places[t[0]], places[t[1]], places[t[2]]}
	}
	m.vertices = kept
}

// pieces returns for each vertex the first one that it is connected to.
func (m *hostMesh) pieces() []uint32 {
	firsts := memory.Make[uint32](len(m.vertices))
	for i := range firsts {
		firsts[i] = uint32(i)
	}
	find := func(v uint32) uint32 {
		for ; firsts[v] != v; v = firsts[v] {
			firsts[v] = firsts[firsts[v]]
		}
		return v
	}
	for _, t := range m.triangles {
		a, b, c := find(t[0]), find(t[1]), find(t[2])
		first := min(a, b, c)
		firsts[a], firsts[b], firsts[c] = first, first, first
	}
	for i := range firsts {
		firsts[i] = firsts[firsts[i]]
	}
	return firsts
}

func (m *hostMesh) keepPieces(shaping Shaping, affine mgl64.Mat4) {
	if len(m.vertices) == 0 {
		return
	}
	pieces := m.pieces()
	if shaping.OnePiece {
		nearest, least := 0, math.Inf(1)
		for i := range m.vertices {
			if distance := affine.Mul4x1(m.vertices[i].position().Vec4(1)).Vec3().Sub(shaping.Piece).LenSqr(); distance < least {
				nearest, least = i, distance
			}
		}
		m.triangles = slices.DeleteFunc(m.triangles, func(t [3]uint32) bool { return pieces[t[0]] != pieces[nearest] })
		return
	}
	each, areas, toWorld := memory.Make[float32](len(m.triangles)), memory.Make[float64](len(pieces)), normalsToWorld(affine)
	inShares(len(each), func(first, end int) {
		for i := first; i < end; i++ {
			each[i] = float32(toWorld.Mul3x1(m.areaVector(m.triangles[i])).Len())
		}
	})
	for i := range m.triangles {
		areas[pieces[m.triangles[i][0]]] += float64(each[i])
	}
	least := min(shaping.Fragments, 1) * slices.Max(areas)
	m.triangles = slices.DeleteFunc(m.triangles, func(t [3]uint32) bool { return areas[pieces[t[0]]] < least })
}

// areaVector is twice a triangle's area times its normal, in voxels.
func (m *hostMesh) areaVector(t [3]uint32) mgl64.Vec3 {
	x, y, z := data.AreaVector(&m.vertices[t[0]].voxel, &m.vertices[t[1]].voxel, &m.vertices[t[2]].voxel)
	return mgl64.Vec3{x, y, z}
}

// normalsToWorld maps a cross product of two edges to that of their images.
func normalsToWorld(affine mgl64.Mat4) mgl64.Mat3 {
	x, y, z := affine.Mat3().Cols()
	return mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
}

// whileYielding runs host work to its end, and yields the device every few milliseconds meanwhile.
func whileYielding(ctx context.Context, dev *engine.Device, work func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	ticker := time.NewTicker(4 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return ctx.Err()
		case <-ticker.C:
			_ = dev.Yield(ctx) // the context's error is returned at the end
		}
	}
}
