package cluster

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/engine/data"
	"vitrine/engine/insitu/wire"
	"vitrine/engine/particles"
	"vitrine/internal/mpi"
	"vitrine/internal/parallel"
)

// liveCloud makes splats of a simulation's particles.
type liveCloud struct {
	cloud    *Cloud
	software bool
	style    particles.Style
	total    int
	bodies   []data.Particle
}

// restyled gives the cloud a state's style on the goroutine that uses that.
type restyled struct {
	Share
	cloud *Cloud
	style particles.Style
	total int
}

func (r restyled) Partition(comm *mpi.Comm) Piece {
	r.cloud.style, r.cloud.total = r.style, max(r.total, 1)
	return r.Share.Partition(comm)
}

// share copies a rank's particles out of shared memory. All ranks call it together.
func (c *liveCloud) share(comm *mpi.Comm, all []fetched) (Share, error) {
	if c.cloud == nil {
		c.cloud = NewCloud(particles.Style{})
	}
	splats := c.cloud.Room()[:0]
	for _, f := range all {
		var err error
		if splats, err = c.appendSplats(splats, f.Particles, f.body); err != nil {
			return nil, err
		}
	}
	var own, counts [data.SpeciesCount]int
	for i := range splats {
		own[splats[i].Tag.Species()]++
	}
	comm.Meet()
	first, total := 0, 0
	for rank, theirs := range mpi.Allgather(comm, own) {
		if rank == comm.Rank() {
			first = total
		}
		for species, count := range theirs {
			counts[species], total = counts[species]+count, total+count
		}
	}
	for i := range splats {
		splats[i].Tag = particles.TagOf((first+i)%data.MostParticles, splats[i].Tag.Species()) // it only picks samples
	}
	if c.total = total; c.outgrown(counts) {
		if err := c.survey(comm, splats, counts); err != nil {
			return nil, err
		}
	}
	return restyled{c.cloud.Share(splats), c.cloud, c.style, total}, nil
}

// outgrown reports whether the style was found for too different a mix. Until then it stays, so that steps compare.
func (c *liveCloud) outgrown(counts [data.SpeciesCount]int) bool {
	for species, count := range counts {
		if before := c.style.Counts[species]; max(count, before) > 2*min(count, before) {
			return true
		}
	}
	return c.style.Slabs == 0
}

func (c *liveCloud) survey(comm *mpi.Comm, splats []particles.Splat, counts [data.SpeciesCount]int) error {
	const sampleSize = 10_000
	var sample []data.Particle
	for _, s := range splats {
		if count := counts[s.Tag.Species()]; s.Tag.InSample(particles.SampleLimit(sampleSize, count)) {
			sample = append(sample, data.Particle{Position: s.Position, Mass: s.Mass * max(float32(count)/sampleSize, 1), Species: s.Tag.Species()})
		}
	}
	if sample, _ = mpi.Allgatherv(comm, sample); comm.Rank() == 0 {
		c.style = particles.Survey(&data.Particles{All: sample}, c.software)
		c.style.Counts = counts
	}
	comm.Meet()
	return mpi.Broadcast(comm, &c.style)
}

// column is one property of particles. Without numbers, it has one value for all.
type column struct {
	array
	otherwise float64
}

const columnBatch = 1024

func (c column) read(values []float64, first int) []float64 {
	if c.raw == nil {
		for i := range values {
			values[i] = c.otherwise
		}
		return values
	}
	var room [columnBatch]uint64
	row := data.Bytes(room[:])[:len(values)*c.typ.Size()]
	c.copyRow(row, first, 0, 0)
	c.typ.Widen(values, row)
	return values
}

// appendSplats leaves out particles whose numbers make no sense, as a run that diverges has them.
func (c *liveCloud) appendSplats(splats []particles.Splat, p *wire.Particles, body []byte) ([]particles.Splat, error) {
	const x, y, z, vx, vy, vz, mass, radius, density, kind = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	if p.Count < 0 || p.Count > len(body) {
		return nil, wire.ErrDamaged
	}
	columns := [...]column{mass: {otherwise: 1}, kind: {otherwise: float64(data.Star)}}
	for i, a := range []wire.Array{p.X, p.Y, p.Z, p.VX, p.VY, p.VZ, p.Mass, p.Radius, p.Density, p.Kind} {
		var err error
		if a.Type == "" {
			continue
		} else if columns[i].array, err = arrayIn(body, a, [3]int{p.Count, 1, 1}); err != nil {
			return nil, err
		}
	}
	start := len(splats)
	splats = slices.Grow(splats, p.Count)[:start+p.Count]
	err := parallel.ForRuns(context.Background(), p.Count, columnBatch, func(first, end int) error {
		var v [len(columns)][columnBatch]float64
		own := splats[start+first : start+end]
		for i, column := range columns {
			column.read(v[i][:len(own)], first)
		}
		for i := range own {
			if k := v[kind][i]; !(k >= 0 && k < float64(data.SpeciesCount)) {
				return fmt.Errorf("a particle has the kind %g; kinds run from 0 (gas) to 5 (boundary), as in Gadget", k)
			}
			own[i] = particles.Splat{
				Position: mgl32.Vec3{float32(v[x][i]), float32(v[y][i]), float32(v[z][i])},
				Speed:    float32(math.Sqrt(v[vx][i]*v[vx][i] + v[vy][i]*v[vy][i] + v[vz][i]*v[vz][i])),
				Mass:     float32(v[mass][i]), Radius: float32(v[radius][i]), Density: float32(v[density][i]),
				Tag: particles.TagOf(0, data.Species(v[kind][i])),
			}
		}
		return nil
	})
	own := slices.DeleteFunc(splats[start:], func(s particles.Splat) bool {
		return 0*s.Position[0]+0*s.Position[1]+0*s.Position[2]+0*s.Mass+0*s.Radius != 0 || s.Mass < 0 || s.Radius < 0
	})
	if p.Radius.Type == "" {
		c.bodies = c.bodies[:0]
		for _, s := range own {
			c.bodies = append(c.bodies, data.Particle{Position: s.Position, Species: s.Tag.Species()})
		}
		for i, radius := range particles.Radii(c.bodies) {
			own[i].Radius = radius
		}
	}
	if p.Density.Type == "" {
		const massesABall = 16 / (4 * math.Pi / 3) // a radius takes in about so many neighbours
		for i, s := range own {
			if s.Radius > 0 {
				own[i].Density = float32(massesABall * float64(s.Mass) / (float64(s.Radius) * float64(s.Radius) * float64(s.Radius)))
			}
		}
	}
	return splats[:start+len(own)], err
}
