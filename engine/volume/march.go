package volume

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
)

const (
	wordBits  = 32 // voxels along x that are classified and counted as one
	bundle    = 8  // words whose tallies add up without unpacking
	scanRadix = 16 // entries that one invocation of the scan sums
	hintStep  = 8  // vertices or triangles that share a hint
	groupSize = 128
)

// marcher runs marching tetrahedra over a volume, a slab of layers at a time:
//
//	classify  which voxels are inside, a bit each
//	count     each word's crossed cells, vertices and triangles
//	scan      where each word's share of those starts
//	compact   the list of crossed cells, with hints that lead from a vertex or triangle to its cell
//	vertex    a position and a normal for each crossed edge
//	triangle  three vertex indexes for each triangle
//
// The scan and the compaction scatter, so they are compute shaders. The rest are stages.
type marcher struct {
	volume                            *Volume
	dev                               *engine.Device
	classify, count, vertex, triangle *feedback.Stage
	scans                             [2]*engine.Program // of the lowest level, and of the others
	compact                           *engine.Program
	compactPace                       engine.Pace

	cases, sums, total, directory, cells, vertexHints, triangleHints *feedback.Array

	vars   feedback.Vars
	words  int // in the slab
	layers int // how many the next slab tries to take
}

// tally is an entry of the scan.
type tally struct{ cells, vertices, triangles, shared uint32 }

func newMarcher(volume *Volume, backend feedback.Backend) (*marcher, error) {
	dev := volume.dev
	m := &marcher{
		volume: volume, dev: dev, compactPace: engine.Pace{Least: 8 * groupSize, Most: dev.Limits.Groups * groupSize},
		sums: feedback.NewArray(dev, engine.UVec4), directory: feedback.NewArray(dev, engine.UVec2), cells: feedback.NewArray(dev, engine.UVec4),
		total: feedback.NewArray(dev, engine.UVec4), vertexHints: feedback.NewArray(dev, engine.Uint), triangleHints: feedback.NewArray(dev, engine.Uint),
	}
	if err := m.compile(backend); err != nil {
		m.release()
		return nil, err
	}
	return m, nil
}

func (m *marcher) compile(backend feedback.Backend) (err error) {
	if m.cases, err = caseTable(m.dev); err != nil {
		return err
	}
	shape := map[string]any{"RADIX": scanRadix, "HINT_STEP": hintStep, "CASE_SIZE": caseSize, "GROUP_SIZE": groupSize}
	withField := m.volume.defines()
	maps.Copy(withField, shape)
	stage := func(name string, defines map[string]any, output string, kind engine.Type, textures feedback.Vars) (*feedback.Stage, error) {
		return feedback.New(m.dev, feedback.Desc{
			Name: name, Header: fmt.Sprintf(`#include "volume/%s.glsl"`, name), Body: fmt.Sprintf("%s = %s(vertexID);", output, name),
			Defines: defines, Textures: textures, Outputs: feedback.Types{output: kind}, Backend: backend,
		})
	}
	if m.classify, err = stage("classify", withField, "insideWord", engine.Uint, nil); err != nil {
		return err
	}
	if m.count, err = stage("count", shape, "tally", engine.Uint, feedback.Vars{"insideWords": m.classify.Output("insideWord")}); err != nil {
		return err
	}
	if m.vertex, err = stage("vertex", withField, "made", engine.UVec4, feedback.Vars{"cells": m.cells, "hints": m.vertexHints}); err != nil {
		return err
	}
	lookUps := feedback.Vars{"cells": m.cells, "hints": m.triangleHints, "directory": m.directory, "cases": m.cases}
	if m.triangle, err = stage("triangle", shape, "made", engine.UVec3, lookUps); err != nil {
		return err
	}
	for i, defines := range []map[string]any{{"LOWEST": 1, "RADIX": bundle}, {"RADIX": scanRadix}} {
		defines["GROUP_SIZE"] = groupSize
		if m.scans[i], err = m.dev.Program(engine.ProgramDesc{Compute: "volume/scan.comp", Defines: defines}); err != nil {
			return err
		}
	}
	m.compact, err = m.dev.Program(engine.ProgramDesc{Compute: "volume/compact.comp", Defines: shape})
	return err
}

// rowWords returns the first word of a row, which starts at a multiple of wordBits so as to line up with the blocks, and their number.
func rowWords(l lattice) (first, count int) {
	first = (l.lo[0]+wordBits)/wordBits - 1
	return first, l.hi[0]/wordBits - first + 1
}

// capacity is how many entries of the scan, crossed cells or vertices a slab may have.
func (m *marcher) capacity() int {
	return min(m.dev.Limits.BufferBytes/engine.UVec4.Bytes(), m.dev.Limits.BufferTexels)
}

// begin prepares to march over a lattice, and returns it.
func (m *marcher) begin(field engine.Args, l lattice) lattice {
	source := m.volume.Data
	first, count := rowWords(l)
	m.vars = feedback.Vars(field)
	maps.Copy(m.vars, feedback.Vars{
		"latticeLo": l.lo, "latticeHi": l.hi, "firstWord": first, "slabRow": [2]int{count, l.hi[1] - l.lo[1] + 1},
		"gradientToWorld": gradientToWorld(source), "mirrored": source.Affine.Det() < 0,
		"nudge": nudge(source),
	})
	// With this many words no count overflows, and a layer's number fits its field in a cell.
	const mostWords, mostLayers = 1 << 23, 1<<12 - 1
	words := min(m.capacity(), mostWords)
	if m.dev.Info.Software {
		words = min(words, mostWords/8) // the scan is not cut into pieces
	}
	m.layers = min(max(words/(count*(l.hi[1]-l.lo[1]+1))-2, 1), mostLayers)
	return l
}

// nudge is a few units in the last place of the largest index, which keep a vertex off the voxel that equals the level.
func nudge(source *data.Volume) float64 {
	return float64(max(source.Dims[0], source.Dims[1], source.Dims[2], 64)) * 0x1p-21
}

// gradientToWorld maps a gradient over voxel indexes to its direction in the world.
func gradientToWorld(source *data.Volume) mgl64.Mat3 {
	linear := source.Affine.Mat3()
	return linear.Mul(1 / math.Cbrt(math.Abs(linear.Det()))).Inv().Transpose()
}

// slab meshes as many of the first layers of cells as the device's buffers take, and returns their number.
func (m *marcher) slab(ctx context.Context, rest lattice, into *part) (int, error) {
	for layers := min(m.layers, rest.hi[2]-rest.lo[2]); ; {
		total, err := m.tally(ctx, rest, layers)
		if err != nil {
			return 0, err
		}
		need := int(max(total.cells, total.vertices, total.triangles/4*3))
		if need <= m.capacity() || layers == 1 {
			return layers, m.emit(ctx, total, into)
		}
		layers = max(layers*m.capacity()/need*3/4, 1)
		m.layers = layers
	}
}

// tally classifies, counts and scans a slab.
func (m *marcher) tally(ctx context.Context, rest lattice, layers int) (total tally, err error) {
	_, row := rowWords(rest)
	layerWords := row * (rest.hi[1] - rest.lo[1] + 1)
	m.vars["slabZ"] = [2]int{rest.lo[2], rest.lo[2] + layers}
	// The top layer of voxels is shared with the next slab, and its edges reach one further.
	m.words = layerWords * (layers + 1)
	m.count.Vertices = engine.Groups(m.words, bundle) * bundle // the scan reads whole bundles
	m.classify.Vertices = m.words + layerWords
	if m.classify.Vertices > m.capacity() {
		return total, errTooWide
	}
	if err := m.classify.Run(ctx, m.vars); err != nil {
		return total, err
	}
	if err := m.count.Run(ctx, m.vars); err != nil {
		return total, err
	}
	if rest.lo[2]+layers == rest.hi[2] {
		return m.sum(m.words, m.words)
	}
	return m.sum(m.words, m.words-layerWords)
}

var errTooWide = errors.New("one layer of the surface is more than this GPU's buffers take; choose a smaller region")

// sum adds up the tallies in bundles, and those in groups, level on level. All but the lowest level keep their running sums.
func (m *marcher) sum(words, sharedFrom int) (total tally, err error) {
	entries, starts := []int{words, engine.Groups(words, bundle)}, []int{0}
	for last := entries[1]; last > 1 || len(entries) == 2; last = entries[len(entries)-1] {
		entries = append(entries, engine.Groups(last, scanRadix))
		starts = append(starts, starts[len(starts)-1]+entries[len(entries)-1]*scanRadix)
	}
	if err := errors.Join(m.sums.Resize(starts[len(starts)-1]+1), m.total.Resize(1)); err != nil {
		return total, err
	}
	args := engine.Args{"Tallies": m.count.Output("tally").Range(), "Sums": m.sums.Range(), "Total": m.total.Range(), "sharedFrom": sharedFrom}
	for level, start := range starts {
		args["from"], args["to"], args["entries"] = starts[max(level-1, 0)], start, entries[level]
		if err := m.scans[min(level, 1)].Dispatch(engine.Groups(entries[level+1], groupSize), 1, 1, args); err != nil {
			return total, err
		}
	}
	m.vars["levelStarts"], m.vars["levels"] = starts, len(starts)
	top, err := engine.ReadAs[tally](m.total.Range())
	return top[0], err
}

// emit makes the vertices and triangles of the slab that was last tallied.
func (m *marcher) emit(ctx context.Context, total tally, into *part) error {
	into.shared = int(total.shared)
	m.vertex.Vertices, m.triangle.Vertices = int(total.vertices), int(total.triangles)
	if err := m.listCells(ctx, total); err != nil {
		return err
	}
	m.vars["made"] = into.vertices
	if err := m.vertex.Run(ctx, m.vars); err != nil {
		return err
	}
	m.vars["made"] = into.triangles
	return m.triangle.Run(ctx, m.vars)
}

func (m *marcher) listCells(ctx context.Context, total tally) (err error) {
	args := engine.Args(maps.Clone(m.vars))
	args["Tallies"], args["Sums"] = m.count.Output("tally").Range(), m.sums.Range()
	for name, out := range map[string]struct {
		array  *feedback.Array
		length int
	}{
		"Directory":     {m.directory, m.words},
		"Cells":         {m.cells, int(total.cells)},
		"VertexHints":   {m.vertexHints, engine.Groups(int(total.vertices), hintStep)},
		"TriangleHints": {m.triangleHints, engine.Groups(int(total.triangles), hintStep)},
	} {
		if out.length > m.capacity() {
			return errTooWide
		}
		if err := out.array.Resize(out.length); err != nil {
			return err
		}
		args[name] = out.array.Range()
	}
	for name, array := range map[string]*feedback.Array{"insideWords": m.classify.Output("insideWord"), "cases": m.cases} {
		if args[name], err = array.Texture(); err != nil {
			return err
		}
	}
	if total.cells == 0 {
		return nil
	}
	return m.dev.InPieces(ctx, &m.compactPace, m.words, func(first, count int) error {
		args["piece"] = [2]int{first, first + count}
		return m.compact.Dispatch(engine.Groups(count, groupSize), 1, 1, args)
	})
}

func (m *marcher) release() {
	if m == nil {
		return
	}
	for _, stage := range []*feedback.Stage{m.classify, m.count, m.vertex, m.triangle} {
		stage.Release()
	}
	for _, array := range []*feedback.Array{m.cases, m.sums, m.total, m.directory, m.cells, m.vertexHints, m.triangleHints} {
		array.Release()
	}
}
