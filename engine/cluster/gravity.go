package cluster

import (
	"context"
	"math"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
	"vitrine/engine/particles"
	"vitrine/internal/mpi"
)

// gravity is the built-in simulation as a Source.
type gravity struct {
	*nbody.Simulation
	name    string
	ids     []uint64
	cloud   *Cloud
	physics nbody.Physics // of the last step
	energy  float64       // of the first step with that softening
}

// Gravity returns the Starter of an N-body run. Only rank 0 calls open; name says what that opens.
func Gravity(name string, open func(context.Context) (*data.Particles, error), opts nbody.Options) Starter {
	return func(ctx context.Context, dev *engine.Device, comm *mpi.Comm) (_ Source, err error) {
		var agreed struct {
			Plan  nbody.Plan
			Style particles.Style
		}
		start := &data.Particles{}
		if comm.Rank() == 0 {
			if start, err = open(ctx); err != nil {
				return nil, err
			}
			opts.Software = dev.Info.Software
			if agreed.Plan, start, err = nbody.Prepare(ctx, start, opts); err != nil {
				return nil, err
			}
			agreed.Style = particles.Survey(start, opts.Software)
		}
		comm.Meet()
		if err := mpi.Broadcast(comm, &agreed); err != nil {
			return nil, err
		}
		g := &gravity{name: name, ids: start.IDs, cloud: NewCloud(agreed.Style)}
		g.Simulation, err = nbody.Start(ctx, dev, comm, agreed.Plan, start.All)
		return g, err
	}
}

func (g *gravity) About() link.About {
	return link.About{
		Source: g.name, Particles: g.Plan.Count, Bounds: g.cloud.style.Bounds,
		Mesh: g.Plan.Mesh.Cells, Gravity: g.Plan.Gravity, Time: g.Plan.Time, Physics: g.Plan.Physics,
	}
}

func (g *gravity) Progress() link.Progress {
	drift := (g.Energy - g.energy) / math.Abs(g.energy)
	if g.Energy == g.energy {
		drift = 0
	} else if !(math.Abs(drift) < 1e6) {
		drift = 1e6 // it has diverged, and JSON has no way to say so
	}
	return link.Progress{Step: g.Steps, Time: g.Time, EnergyDrift: drift}
}

func (g *gravity) Step(ctx context.Context, physics nbody.Physics) error {
	err := g.Simulation.Step(ctx, physics)
	if g.Steps == 1 || physics.Softening != g.physics.Softening {
		g.energy = g.Energy
	}
	g.physics = physics
	return err
}

func (g *gravity) Publish() (Share, error) {
	splats, err := g.Splats(g.cloud.Room())
	return g.cloud.Share(splats), err
}

func (g *gravity) Snapshot() (*data.Particles, error) {
	all, err := g.Gather()
	return &data.Particles{Time: g.Time, All: all, IDs: g.ids}, err
}
